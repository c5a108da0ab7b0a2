import { InvalidArgumentError, Option } from 'commander'

export function siteOption(): Option {
  return new Option('--site <url>', 'the public URL of the site, base path included')
}

export function configOption(): Option {
  return new Option('--config <file>', 'the config file (default: mapwright.config.ts, .mjs or .js)')
}

/** The first format is the default. */
export function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'how to print the result').choices(formats).default(formats[0])
}

export function wholeNumber(text: string): number {
  if (!/^\d+$|^\d{1,3}([,_]\d{3})+$/.test(text)) throw new InvalidArgumentError('Give a whole number.')
  return Number(text.replace(/[,_]/g, ''))
}

/** For an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}
