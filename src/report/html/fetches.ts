import type { LogSummary } from '../../check/audit/report.ts'
import { DAY_MS } from '../../model/date.ts'
import { sum } from '../../model/sum.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import { percentOf } from '../format.ts'
import { dayOf } from './dates.ts'
import { type Content, html, type Markup, numbers, segments, urlText } from './markup.ts'

const MOST_BARS = 120
const MOST_CHARTS = 6
const MOST_PATTERNS = 10

/** By the first digit of the status. */
const ANSWERS: Record<string, string> = {
  2: 'A page or a file',
  3: 'Forwarded',
  4: 'Missing or refused',
  5: 'Server error',
}
const NOT_MODIFIED = '304'

/** When crawlers came, and where Googlebot's fetches went. */
export function fetches(logs: LogSummary): Content {
  return [overTime(logs), whereTheyWent(logs)]
}

function overTime({ from, to, days, perDay, crawlers }: LogSummary): Content {
  const names = crawlers.filter(({ fetches }) => fetches > 0).map(({ name }) => name)
  if (names.length === 0) return false
  const dayNumber = (moment: string): number => Date.parse(moment.slice(0, 10)) / DAY_MS
  const span = dayNumber(to) - dayNumber(from) + 1
  const step = span <= MOST_BARS ? 1 : 7 * Math.ceil(span / 7 / MOST_BARS)
  const periods = Array.from({ length: Math.ceil(span / step) }, (_, index) => ({
    start: dayOf(new Date((dayNumber(from) + index * step) * DAY_MS).toISOString()),
    counts: names.map(() => 0),
  }))
  for (const { day, fetches } of perDay) {
    const period = periods[Math.floor((dayNumber(day) - dayNumber(from)) / step)]
    if (period) period.counts = period.counts.map((count, index) => count + (fetches[names[index] as string] ?? 0))
  }
  const unit = step === 1 ? 'a day' : `in ${step} days`
  const charts = names.slice(0, MOST_CHARTS).map((name, index) => {
    const counts = periods.map(({ counts }) => counts[index] ?? 0)
    const most = Math.max(...counts)
    const facts = `${countOf(sum(counts), 'fetch', 'fetches')}, at most ${formatNumber(most)} ${unit}`
    const bars = counts.map(
      (count, at) =>
        html`<i title="${periods[at]?.start}: ${formatNumber(count)}" style="height:${count && Math.max(3, Math.round((count / most) * 100))}%"></i>`,
    )
    return html`<figure>
      <figcaption><b>${name}</b> <small>${facts}</small></figcaption>
      <div class="columns" role="img" aria-label="Fetches by ${name} over time">${bars}</div>
    </figure>`
  })
  const rows = periods.map(({ start, counts }) => [start, ...counts.map(formatNumber)])
  const gaps =
    days < span - 1 && ` The logs cover ${formatNumber(days)} of these ${span} days, so a gap may be a missing log.`
  return html`<div class="card fetches">
    <h3>Visits by crawlers</h3>
    <p class="aside">A crawler is the program that reads pages for a search engine or an AI service. Googlebot is Google's. Each chart has its own scale.${gaps}</p>
    ${charts}
    <p class="axis"><span>${dayOf(from)}</span> <span>${dayOf(to)}</span></p>
    <details class="screen-only"><summary>As numbers</summary>${numbers([step === 1 ? 'Day' : 'From', ...names], rows)}</details>
  </div>`
}

function whereTheyWent({ statuses, patterns }: LogSummary): Content {
  const total = sum(Object.values(statuses))
  if (total === 0) return false
  const item = (name: Content, count: number, parts: Record<string, number>, remark?: Content): Markup => html`<li>
    <span>${name}</span> <b>${formatNumber(count)}</b>
    <span class="bar">${segments({ ...parts, missed: total - count })}</span>
    <small><span>${percentOf(count, total)}</span> ${remark}</small>
  </li>`
  const byAnswer = Object.entries(statuses).map(([status, count]) => {
    const name = status === NOT_MODIFIED ? 'Not changed' : ANSWERS[status.charAt(0)]
    return item(
      html`<code>${status}</code> ${name}`,
      count,
      status === NOT_MODIFIED || status < '300' ? { reached: count } : { lost: count },
    )
  })
  const shown = patterns.slice(0, MOST_PATTERNS)
  const byPattern = shown.map(({ pattern, fetches, wasted }) =>
    item(
      urlText(pattern),
      fetches,
      { reached: fetches - wasted, lost: wasted },
      wasted > 0 && html`<b class="warning">${formatNumber(wasted)} wasted</b>`,
    ),
  )
  const rest = total - sum(shown.map(({ fetches }) => fetches))
  return html`<div class="card fetches">
    <h3>Where Googlebot's ${countOf(total, 'fetch', 'fetches')} went</h3>
    <p class="aside">A fetch is wasted when it gets an error, is forwarded, or asks for an unlisted address with a query.</p>
    <h4>By address</h4><ul class="bars">${byPattern}${rest > 0 && item('Elsewhere', rest, { unknown: rest })}</ul>
    <h4>By the server's answer</h4><ul class="bars">${byAnswer}</ul>
  </div>`
}
