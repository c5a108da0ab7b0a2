import type { VerdictCounts } from '../../check/audit/report.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import { percentOf } from '../format.ts'
import { type AuditView, BUCKETS } from '../view/audit.ts'
import type { FindingView } from '../view/finding.ts'
import { actions, exactFix, extentOf, stake } from './findings.ts'
import { type Content, html, type Markup, spoken } from './markup.ts'
import { needsAttention, type PackedRows } from './row-packer.ts'
import { countRows } from './urls.ts'

const LEAST_SHOWN_SHARE = 0.001

/** The first screen: the loss, its main cause and the fix. */
export function summary(view: AuditView, rows: PackedRows): Markup {
  const { urls, pages, caution, headline, faultsText: faults, changesText, mainFinding: main } = view
  const sample = view.sampleLines.join(' ')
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
    <p class="eyebrow">${finding.costsUrls ? role : `First thing to fix · ${extentOf(finding, rows)}`}</p>
    <h3><a href="#${finding.anchor}">${title}</a></h3>
    <p>${harm}</p>${stake(finding)}
    <p class="fix"><b>Fix</b> <span>${todo} <small>For the developer: ${exactFix(finding)}</small></span></p>
    ${actions(finding, rows)}
  </div>`
}

function buckets({ urls }: AuditView, rows: PackedRows): Markup {
  const warned = (wanted: string): number =>
    countRows(rows, (state) => state.verdict === wanted && needsAttention(state)).all
  const items = BUCKETS.toReversed().map(({ key, name, meaning }) => {
    const share = urls[key] / urls.listed >= LEAST_SHOWN_SHARE && percentOf(urls[key], urls.listed)
    const count = key === 'confirmed' || key === 'unchecked' ? warned(key) : 0
    const some =
      count === urls[key] && count > 1 ? 'All have' : `${formatNumber(count)} ${count === 1 ? 'has' : 'have'}`
    const verdict = key === 'atRisk' ? 'at-risk' : key
    const hasRows = countRows(rows, (state) => state.verdict === verdict).kept > 0
    const label = hasRows ? html`<a href="#urls" data-show data-verdict="${verdict}">${name}</a>` : name
    return html`<div class="${urls[key] === 0 ? 'none' : 'some'}">
      <dt><i class="swatch ${key}"></i>${label}</dt>
      <dd class="figure"><span>${share}</span> <b>${formatNumber(urls[key])}</b></dd>
      <dd class="meaning">${meaning}${count > 0 && html` <b class="warning">${some} something to fix.</b>`}</dd>
    </div>`
  })
  return html`<div class="buckets">
    <p class="eyebrow">${countOf(urls.listed, 'URL')} listed${spoken(', by verdict')}</p>
    <div class="bar">${segments(urls, warned('confirmed'))}</div>
    <dl>${items}</dl>
  </div>`
}

/** The buckets as parts of one bar. Confirmed URLs with an error or a warning are not plain green. */
export function segments(urls: VerdictCounts, warned = 0): Content {
  const { dropped, atRisk, unchecked, confirmed } = urls
  return Object.entries({ dropped, atRisk, unchecked, warned, confirmed: confirmed - warned }).map(
    ([key, count]) => count > 0 && html`<i class="${key}" style="flex:${count}"></i>`,
  )
}
