// What the plugins share that write the sitemap from inside a framework's build.
import type { Config } from '../config/config.ts'
import { isMapwrightError } from '../model/errors.ts'
import { libraryWording, type OptionWording, reword, rewordReport } from '../model/hint.ts'
import { printable } from '../model/text.ts'
import { colorsFor } from '../report/finding-text.ts'
import { generateText } from '../report/generate-text.ts'
import { generate } from '../write/generate/generate.ts'
import { GenerateError, type GenerateReport } from '../write/generate/report.ts'

/** A build has no flags. What belongs to one run is a variable, and the rest is a setting. */
const wording: OptionWording = (option, value) =>
  option === 'acceptChanges'
    ? 'build once with the variable MAPWRIGHT_ACCEPT_CHANGES set to 1'
    : libraryWording(option, value)

/** Generates, and logs the report with its notes, also in failure. */
export async function generateInBuild(
  config: Config,
  logger: { info(message: string): void },
  isNeedless: (note: string, report: GenerateReport) => boolean = () => false,
): Promise<void> {
  function log(result: GenerateReport): void {
    const report = rewordReport(result, wording)
    logger.info(`\n${generateText(report, colorsFor(process.stdout)).trimEnd()}`)
    for (const note of report.notes) if (!isNeedless(note, report)) logger.info(printable(note))
  }
  await generate(config).then(log, (error) => {
    if (error instanceof GenerateError) log(error.report)
    throw error
  })
}

/** A build prints an error's stack, which would bury a message that is meant for the user. */
export async function withoutStack(work: () => unknown): Promise<void> {
  try {
    await work()
  } catch (error) {
    if (isMapwrightError(error)) Object.assign(error, { message: reword(error.message, wording), stack: '' })
    throw error
  }
}
