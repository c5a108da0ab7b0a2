import { createHash } from 'node:crypto'
import type { Log, Notification, ReportingDescriptor, Result } from 'sarif'
import { type AuditReport, hasReadSitemap } from '../../check/audit/report.ts'
import { type Place, placeLine } from '../../model/finding.ts'
import { VERSION } from '../../model/package.ts'
import { printable } from '../../model/text.ts'
import { ALL_RULES } from '../../rules/all-rules.ts'
import type { Rule } from '../../rules/rule.ts'
import { BASIS_TEXT, placeText } from '../format.ts'
import { type AuditView, auditView } from '../view/audit.ts'
import type { FindingView } from '../view/finding.ts'
import { extentOf } from '../view/finding.ts'
import { Locations } from './locations.ts'

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json'
const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const
const BASELINE_STATES = { new: 'new', grown: 'updated', known: 'unchanged' } as const
const PRECISIONS = { protocol: 'very-high', google: 'high', heuristic: 'medium', 'field-report': 'low' } as const

/** SARIF 2.1.0, with one result for each place that the report holds. */
export function auditSarif(report: AuditReport): string {
  const locations = new Locations(report)
  const view = auditView(report)
  const results = view.findings.flatMap((finding) => resultsOf(finding, view, locations))
  const driver = { name: 'Mapwright', version: VERSION, semanticVersion: VERSION, rules: ALL_RULES.map(descriptorOf) }
  const toolExecutionNotifications = [
    ...report.notes,
    ...view.sampleLines,
    ...report.notChecked.map((gap) => `Not checked: ${gap}`),
  ].map((note): Notification => ({ level: 'note', message: plain(note) }))
  const executionSuccessful = report.complete && hasReadSitemap(report)
  const log: Log = {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver },
        invocations: [{ executionSuccessful, startTimeUtc: report.auditedAt, toolExecutionNotifications }],
        originalUriBaseIds: locations.bases,
        columnKind: 'utf16CodeUnits',
        results,
        properties: {
          site: report.site,
          urls: report.urls,
          pages: report.pages,
          fixed: report.baseline?.fixed,
          delisted: report.baseline?.delisted,
        },
      },
    ],
  }
  return `${JSON.stringify(log, null, 2)}\n`
}

function descriptorOf({ id, severity, basis, when, why, fix, plain: words }: Rule): ReportingDescriptor {
  return {
    id,
    name: id.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase()),
    shortDescription: plain(words.title),
    fullDescription: plain(`${when} ${why}`),
    help: plain(`${why} Fix: ${fix} Based on ${BASIS_TEXT[basis]}.`),
    defaultConfiguration: { level: LEVELS[severity] },
    properties: { tags: ['sitemap', basis], precision: PRECISIONS[basis] },
  }
}

function resultsOf(finding: FindingView, { site, origin }: AuditView, locations: Locations): Result[] {
  const { rule, severity, effect, urlsAtStake, message, fix, baseline, newPlaces } = finding
  const newLines = new Set(newPlaces?.map(placeLine))
  const named = [...(newPlaces ?? []), ...finding.places.filter((place) => !newLines.has(placeLine(place)))]
  const places: Place[] = named.length > 0 ? named : [{ file: site }]
  const stateOf = (place: Place): Result['baselineState'] => {
    if (newPlaces) return newLines.has(placeLine(place)) ? 'new' : 'unchanged'
    return baseline && BASELINE_STATES[baseline]
  }
  const repeats = new Map<string, number>()
  return places.map((place) => {
    // Not the line: a URL that moves within its file is the same alert.
    const hash = createHash('sha256')
      .update([rule, severity, place.file, place.loc].join('\n'))
      .digest('hex')
      .slice(0, 16)
    repeats.set(hash, (repeats.get(hash) ?? 0) + 1)
    return {
      ruleId: rule,
      ruleIndex: ALL_RULES.findIndex(({ id }) => id === rule),
      level: LEVELS[severity],
      message: plain(
        `${message} Here: ${placeText(place, origin)} (${extentOf(finding)} in all). ${finding.cost} Fix: ${fix}`,
      ),
      locations: [{ physicalLocation: locations.of(place) }],
      partialFingerprints: { primaryLocationLineHash: `${hash}:${repeats.get(hash)}` },
      baselineState: stateOf(place),
      properties: { effect, urlsAtStake },
    }
  })
}

/** In SARIF's plain text, braces make a placeholder and brackets a link. */
function plain(text: string): { text: string } {
  return { text: printable(text.replace(/[{}]/g, '$&$&').replace(/[[\]]|\\(?=\\*[[\]])/g, '\\$&')) }
}
