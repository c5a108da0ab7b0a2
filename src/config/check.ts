import * as v from 'valibot'
import { UsageError } from '../model/errors.ts'
import { type CheckedConfig, configSchema } from './schema.ts'
import { sentencesOf } from './values.ts'

/** Checks the shape of a config, and names its faults together. */
export function checkConfig(config: unknown): CheckedConfig {
  const result = v.safeParse(configSchema, config)
  if (result.success) return result.output
  throw configError(sentencesOf(result.issues, 'config'))
}

export function configError(problems: readonly string[]): UsageError {
  const list = problems.length === 1 ? ` ${problems[0]}` : problems.map((problem) => `\n  ${problem}`).join('')
  return new UsageError(`The config is not valid:${list}`)
}
