import picocolors from 'picocolors'
import type { Finding, Severity } from '../model/finding.ts'
import { printable } from '../model/text.ts'
import { BASIS_TEXT, placeText } from './format.ts'
import type { FindingView } from './view/finding.ts'
import { extentOf, placesOf } from './view/finding.ts'

export type Colors = ReturnType<typeof picocolors.createColors>

/** Colours only for a terminal, so that a pipe or a file gets plain text even in CI. */
export function colorsFor(stream: { isTTY?: boolean }): Colors {
  const isWanted = stream.isTTY === true || Boolean(process.env.FORCE_COLOR)
  return picocolors.createColors(picocolors.isColorSupported && isWanted)
}

/** `origin` is left off the front of file URLs, to keep places short. */
export function findingText(
  finding: Finding & Partial<FindingView>,
  colors: Colors,
  origin?: string,
  mostPlaces?: number,
): string {
  const { standing, cost } = finding
  const { places, more } = placesOf(finding, mostPlaces)
  const { bold, dim } = colors
  return [
    `${paint(finding.severity, colors)}  ${bold(finding.rule)}  ${extentOf(finding)}${standing ? `  (${standing})` : ''}`,
    `  ${printable(finding.message)}`,
    ...places.map((place) => `  ${printable(placeText(place, origin))}`),
    ...(more ? [`  ${more}`] : []),
    ...(cost ? [`  Effect: ${cost}`] : []),
    `  Fix: ${printable(finding.fix)}`,
    dim(`  Basis: ${BASIS_TEXT[finding.basis]}.`),
  ].join('\n')
}

export function paint(severity: Severity, { red, yellow, blue }: Colors): string {
  return { error: red, warning: yellow, info: blue }[severity](severity)
}
