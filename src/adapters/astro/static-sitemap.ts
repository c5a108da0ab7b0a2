import type { Config } from '../../config/config.ts'
import { generate } from '../../generate/generate.ts'
import { GenerateError, type GenerateReport } from '../../generate/report.ts'
import { printable } from '../../model/text.ts'
import { colorsFor } from '../../report/finding-text.ts'
import { generateText } from '../../report/generate-text.ts'
import type { AstroLogger } from './astro-types.ts'
import { withoutFlags } from './flags.ts'

export async function writeSitemap(config: Config, logger: AstroLogger): Promise<void> {
  try {
    log(await generate(config), logger)
  } catch (error) {
    if (error instanceof GenerateError) log(error.report, logger)
    throw error
  }
}

function log(report: GenerateReport, logger: AstroLogger): void {
  logger.info(`\n${generateText(report, colorsFor(process.stdout)).trimEnd()}`)
  for (const note of report.notes) logger.info(printable(withoutFlags(note)))
}
