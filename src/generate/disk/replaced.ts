import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { messageOf, UsageError } from '../../model/errors.ts'
import { unlessAbsent } from './disk-error.ts'

const FOLDER = join('.mapwright', 'replaced')

/** Keeps a copy of another tool's file before it is replaced, never over an earlier copy. Gives the copy's path. */
export function keepCopy(path: string): string {
  try {
    const bytes = readFileSync(path)
    for (let number = 0; ; number++) {
      const copy = join(FOLDER, number === 0 ? basename(path) : basename(path).replace('.', `.${number}.`))
      const earlier = unlessAbsent(() => readFileSync(copy))
      if (earlier?.equals(bytes)) return copy
      if (earlier) continue
      mkdirSync(FOLDER, { recursive: true })
      writeFileSync(join(FOLDER, '.partial'), bytes, { flush: true })
      renameSync(join(FOLDER, '.partial'), copy)
      return copy
    }
  } catch (error) {
    throw new UsageError(
      `${path} was not written by Mapwright, and a copy cannot be kept in ${FOLDER}: ${messageOf(error)}. Nothing was replaced. Run from a folder that can be written to, or move that file away.`,
      { cause: error },
    )
  }
}
