import type { AuditSummary } from '../../check/audit/report.ts'
import { formatNumber } from '../../model/text.ts'
import { minuteOf } from '../view/history.ts'
import { type Trend, type TrendPoint, trendsOf } from '../view/trend.ts'
import { dayOf } from './dates.ts'
import { html, type Markup } from './markup.ts'

/** Two years of daily audits. More would not show in a chart's width. */
const MOST_AUDITS = 730
const MOST_DOTS = 40
/** A chart's own units, each way. It is stretched to its box, while its lines keep their width. */
const SIZE = 1000

/** A card with a site's audits over time, in charts that need no script. Empty for fewer than two audits. */
export function trendCharts(all: readonly AuditSummary[]): Markup {
  const audits = all.slice(-MOST_AUDITS)
  const trends = trendsOf(audits)
  if (trends.length === 0) return html``
  const moments = audits.map(({ auditedAt }) => auditedAt)
  const hasLearnt = trends.some(({ points }) => points.some(({ learnt }) => learnt !== 0))
  return html`<div class="card trends">
    ${trends.map((trend) => chart(trend, moments[0] as string, moments.at(-1) as string))}
    <p class="aside">
      Each chart counts URLs, on its own scale.
      ${hasLearnt && ' A dotted step is no change of the site: that audit saw other URLs than those before it.'}
    </p>
  </div>`
}

function chart({ name, isOfFaults, points, now, change }: Trend, from: string, to: string): Markup {
  const top = roundedUp(Math.max(...points.map(({ value }) => value)))
  const span = Date.parse(to) - Date.parse(from)
  const xOf = ({ at }: TrendPoint, index: number): number =>
    Math.round(SIZE * (span > 0 ? (Date.parse(at) - Date.parse(from)) / span : index / (points.length - 1)))
  const yOf = (value: number): number => Math.round(SIZE * (1 - Math.min(Math.max(value, 0), top) / top))
  const placed = points.map((point, index) => ({
    title: `${minuteOf(point.at)}: ${formatNumber(point.value)}`,
    at: `${xOf(point, index)} ${yOf(point.value)}`,
    // Where the line would have come to, had the audit seen only the URLs that those before it saw.
    reached: `${xOf(point, index)} ${yOf(point.value - point.learnt)}`,
  }))
  const line = placed.map(({ at, reached }, index) => (index === 0 ? `M${at}` : `L${reached}M${at}`)).join('')
  const steps = placed.map(({ at, reached }) => (at === reached ? '' : `M${reached}L${at}`)).join('')
  const dots = placed
    .slice(points.length > MOST_DOTS ? -1 : 0)
    .map(({ at, title }) => html`<path class="dot" d="M${at}h0"><title>${title}</title></path>`)
  const ends = [from, to].map(dayOf(from) === dayOf(to) ? minuteOf : dayOf)
  return html`<figure class="${isOfFaults && points.some(({ value }) => value > 0) ? 'faults' : 'counts'}">
    <figcaption><span>${name}</span> <b>${now}</b> <small>${change}</small></figcaption>
    <p class="scale" aria-hidden="true"><span>${formatNumber(top)}</span> <span>0</span></p>
    <svg viewBox="0 0 ${SIZE} ${SIZE}" preserveAspectRatio="none" role="img" aria-label="${name}: ${now}, ${change}">
      <path class="grid" d="M0 0H${SIZE}M0 ${SIZE / 2}H${SIZE}M0 ${SIZE}H${SIZE}"/>
      ${steps && html`<path class="learnt" d="${steps}"/>`}<path d="${line}"/>${dots}
    </svg>
    <p class="axis"><span>${ends[0]}</span> <span>${ends[1]}</span></p>
  </figure>`
}

/** The top of a scale: the next multiple of half the leading digit's place, as 450 for 412. */
function roundedUp(most: number): number {
  const step = Math.max(1, 10 ** Math.floor(Math.log10(most)) / 2)
  return Math.max(1, Math.ceil(most / step) * step)
}
