import type { BaselineSummary, FixedFinding } from '../../check/audit/report.ts'
import { countsUrls } from '../../model/finding.ts'
import { sum } from '../../model/sum.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import { type AuditView, delistedText } from '../view/audit.ts'
import { type FindingView, plainExtentOf } from '../view/finding.ts'
import { counted } from '../view/phrase.ts'
import type { UrlFilter } from '../view/url-filter.ts'
import { dayOf } from './dates.ts'
import { placeLink } from './findings.ts'
import { type Content, html, link, type Markup, pathText, section } from './markup.ts'
import { countRows, type PackedRows } from './row-packer.ts'

/** Where the table has all the URLs. */
const MOST_EXAMPLES = 5

/** What is new, fixed and delisted since the baseline. */
export function changes(view: AuditView, rows: PackedRows): Content {
  const { baseline } = view
  if (!baseline || baseline.isFirst) return false
  const added = view.findings.filter((finding) => finding.baseline !== 'known').map((each) => newItem(each, rows))
  const fixed = fixedByRule(baseline).map((each) => fixedItem(each, view, rows))
  const then = baseline.auditedAt ? `the audit of ${dayOf(baseline.auditedAt)}` : 'an earlier audit'
  const listed = baseline.listed === undefined ? '' : `, which found ${countOf(baseline.listed, 'URL')} listed`
  const body = html`<div class="pair">
    ${column('New', added, 'No new fault was found.')}${column('Fixed', fixed, 'No fault was seen to be fixed.')}
  </div>${delisted(baseline, view)}`
  return section('changes', 'Since the last audit', `Compared with ${then}${listed}.`, body)
}

function delisted(baseline: BaselineSummary, { site }: AuditView): Content {
  const text = delistedText(baseline)
  if (!text) return false
  const examples = (baseline.delistedUrls ?? [])
    .slice(0, baseline.isOfProject ? MOST_EXAMPLES : undefined)
    .map((url) => html`<li>${link(url, pathText(url, site))}</li>`)
  const isWhole = examples.length >= (baseline.delisted ?? baseline.faultyDelisted)
  return html`<div class="card finding">
    <h3>Delisted</h3>
    <p>${text}. That is not counted as a fix.</p>
    ${examples.length > 0 && html`<h4>${isWhole ? 'Which' : 'For example'}</h4><ul class="places">${examples}</ul>`}
  </div>`
}

function column(title: string, items: Markup[], none: string): Markup {
  return html`<div class="card"><h3>${title}</h3>${items.length > 0 ? html`<ul>${items}</ul>` : html`<p>${none}</p>`}</div>`
}

function newItem(finding: FindingView, rows: PackedRows): Markup {
  const { newCount, count, baseline } = finding
  // Where the baseline cannot tell which faults are new, the number is that of them all.
  const filter = { ...finding.filter, change: newCount === undefined ? '' : 'new' }
  const extent = extentWithRows({ ...finding, count: newCount ?? count }, filter, rows)
  return html`<li>
    <a href="#${finding.anchor}">${finding.title}</a>
    <small>${extent}${newCount === undefined && baseline === 'grown' && ' now'}</small>
  </li>`
}

function fixedItem(finding: FixedFinding, view: AuditView, rows: PackedRows): Markup {
  const { rule, count, places } = finding
  const filter = { finding: `${rule} fixed` }
  const { all } = countRows(rows, filter)
  // A mended spelling is another URL, and a URL that no link leads to any more has no row.
  const rest = countsUrls(finding) && all > 0 && count > all && count - all
  return html`<li>
    ${traitsOf(rule).plain.title}
    <small>
      ${extentWithRows(finding, filter, rows)}${rest && `, and ${formatNumber(rest)} whose old address is no longer in use`}
      ${all === 0 && places[0]?.loc && [count > 1 ? ', such as ' : ': ', placeLink(places[0], view)]}
    </small>
  </li>`
}

/** A row does not tell how severe a fixed fault was, so a rule has one item. */
function fixedByRule({ fixed }: BaselineSummary): FixedFinding[] {
  return [...new Map(fixed.map((finding) => [finding.rule, finding])).values()].map((finding) => ({
    ...finding,
    count: sum(fixed.filter(({ rule }) => rule === finding.rule).map(({ count }) => count)),
  }))
}

/** `8 URLs`, or `2 files, with 300 URLs`. */
function extentWithRows(finding: FixedFinding, filter: UrlFilter, rows: PackedRows): Content {
  const { all } = countRows(rows, filter)
  if (all === 0) return plainExtentOf(finding)
  return [!countsUrls(finding) && `${plainExtentOf(finding)}, with `, counted(all, filter, 'URL')]
}
