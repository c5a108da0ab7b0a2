import type { VerdictCounts } from '../../check/audit/report.ts'
import { percentOf } from '../format.ts'
import { type AuditView, BUCKETS } from '../view/audit.ts'
import type { FindingView } from '../view/finding.ts'
import { counted, labelled } from '../view/phrase.ts'
import { LISTED } from '../view/url-filter.ts'
import { actions, exactFix, extentOf, stake } from './findings.ts'
import { inLetters } from './letters.ts'
import { html, type Markup, segments, spoken } from './markup.ts'
import { countRows, type PackedRows } from './row-packer.ts'

const LEAST_SHOWN_SHARE = 0.001

/** The first screen: the loss, its main cause and the fix. */
export function summary(view: AuditView, rows: PackedRows): Markup {
  const { urls, pages, caution, headline, faultsText: faults, changesText, mainFinding: main } = view
  const sample = inLetters(view.sampleLines.join(' '))
  const found = String(headline).startsWith(faults)
    ? html`The <a href="#findings">findings</a> say what to do.`
    : html`The audit found <a href="#findings">${faults}</a>.`
  return html`<section id="summary" class="card ${toneOf(view)}" aria-labelledby="summary-title">
    <h2 id="summary-title">${headline}</h2>
    <p class="lead">
      ${faults ? found : 'The audit found no errors and no warnings.'}
      ${changesText && html` <a href="#changes">Since the last audit: ${changesText}.</a>`}
    </p>
    <div class="${main && urls.listed > 0 ? 'halves' : 'whole'}">
      ${main && cause(main, view, rows)}${urls.listed > 0 && buckets(view, rows)}
    </div>
    ${sample !== '' && html`<p class="${pages.faulty ? 'notice' : 'aside'}">${sample}</p>`}
    ${caution && html`<p class="notice">${caution}</p>`}
  </section>`
}

function toneOf(view: AuditView): string {
  const { urls, findings, complete } = view
  if (urls.dropped > 0 || findings.some(({ severity, effect }) => severity === 'error' && effect !== 'at-risk'))
    return 'bad'
  if (urls.atRisk > 0 || view.faultsText || view.caution) return 'doubtful'
  return complete && urls.listed > 0 && urls.confirmed === urls.listed && !view.funnel?.loss ? 'good' : 'neutral'
}

function cause(finding: FindingView, view: AuditView, rows: PackedRows): Markup {
  const { title, harm, todo } = finding.plain
  // The headline counts URLs, so a finding that leads only by its clicks is not its cause.
  const leadsByClicks = finding.clicksAtStake && view.findings.some((other) => other.urlsAtStake > finding.urlsAtStake)
  const role = leadsByClicks ? 'Most clicks at stake' : 'Main cause'
  return html`<div class="cause">
    <p class="eyebrow">${finding.costsUrls ? role : html`First thing to fix · ${extentOf(finding, rows)}`}</p>
    <h3><a href="#${finding.anchor}">${title}</a></h3>
    <p>${harm}</p>${stake(finding)}
    <p class="fix"><b>Fix</b> <span>${todo} <small>For the developer: ${exactFix(finding)}</small></span></p>
    ${actions(finding, rows)}
  </div>`
}

function buckets({ urls }: AuditView, rows: PackedRows): Markup {
  const toFix = (verdict: string): number => countRows(rows, { verdict, faults: 'to-fix' }).all
  const items = BUCKETS.toReversed().map(({ key, name, meaning }) => {
    const share = urls[key] / urls.listed >= LEAST_SHOWN_SHARE && percentOf(urls[key], urls.listed)
    const verdict = key === 'atRisk' ? 'at-risk' : key
    const count = key === 'confirmed' || key === 'unchecked' ? toFix(verdict) : 0
    const some = labelled(count, { verdict, faults: 'to-fix' }, `${count === 1 ? 'has' : 'have'} something to fix`)
    return html`<div class="${urls[key] === 0 ? 'none' : 'some'}">
      <dt><i class="swatch ${key}"></i>${name}</dt>
      <dd class="figure"><span>${share}</span> <b>${counted(urls[key], { verdict })}</b></dd>
      <dd class="meaning">${meaning}${count > 0 && html` <b class="warning">${some}.</b>`}</dd>
    </div>`
  })
  return html`<div class="buckets">
    <p class="eyebrow">${counted(urls.listed, LISTED, 'URL')} listed${spoken(', by verdict')}</p>
    ${verdictBar(urls, toFix('confirmed'))}
    <dl>${items}</dl>
  </div>`
}

/** The buckets as parts of one bar. Confirmed URLs with an error or a warning are not plain green. */
export function verdictBar({ dropped, atRisk, unchecked, confirmed }: VerdictCounts, warned = 0): Markup {
  return html`<div class="bar">${segments({ dropped, atRisk, unchecked, warned, confirmed: confirmed - warned })}</div>`
}
