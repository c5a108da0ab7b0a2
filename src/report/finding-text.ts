import picocolors from 'picocolors'
import type { Finding, Severity } from '../model/finding.ts'
import { formatNumber, printable } from '../model/text.ts'
import { BASIS_TEXT, placeText } from './format.ts'
import type { FindingView } from './view/finding.ts'
import { extentOf } from './view/finding.ts'

export type Colors = ReturnType<typeof picocolors.createColors>

/** Colours only for a terminal, so that a pipe or a file gets plain text even in CI. */
export function colorsFor(stream: { isTTY?: boolean }): Colors {
  const isWanted = stream.isTTY === true || Boolean(process.env.FORCE_COLOR)
  return picocolors.createColors(picocolors.isColorSupported && isWanted)
}

/** `origin` is left off the front of file URLs, to keep places short. */
export function findingText(
  finding: Finding & Partial<FindingView> & { more?: number },
  colors: Colors,
  origin?: string,
): string {
  const { standing, cost, more = 0 } = finding
  const { bold, dim } = colors
  return [
    `${paint(finding.severity, colors)}  ${bold(finding.rule)}  ${extentOf(finding)}${standing ? `  (${standing})` : ''}`,
    `  ${printable(finding.message)}`,
    ...finding.places.map((place) => `  ${printable(placeText(place, origin))}`),
    ...(more > 0 ? [`  and ${formatNumber(more)} more`] : []),
    ...(cost ? [`  Effect: ${cost}`] : []),
    `  Fix: ${printable(finding.fix)}`,
    dim(`  Basis: ${BASIS_TEXT[finding.basis]}.`),
  ].join('\n')
}

export function paint(severity: Severity, { red, yellow, blue }: Colors): string {
  return { error: red, warning: yellow, info: blue }[severity](severity)
}
