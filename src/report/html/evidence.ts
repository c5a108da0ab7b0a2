import { basename } from 'node:path'
import { type LogSummary, STEPS, type Step } from '../../check/audit/report.ts'
import { DAY_MS } from '../../model/date.ts'
import { withoutHints } from '../../model/hint.ts'
import { sum } from '../../model/sum.ts'
import { countOf, formatNumber, shorten } from '../../model/text.ts'
import type { AuditView } from '../view/audit.ts'
import { funnelTable } from '../view/funnel.ts'
import { dayOf } from './dates.ts'
import { type Content, html, type Markup, section } from './markup.ts'

const MOST_PARTS = 8
const MOST_BARS = 120
const MOST_CHARTS = 6

const STEP_NAMES: Record<Step | 'listed', string> = {
  listed: 'Listed in a sitemap',
  linked: 'Linked from the site',
  crawled: 'Crawled (visited) by Google',
  indexed: 'Indexed (kept) by Google',
  clicked: 'Clicked in search',
}

/** A sentence of the audit without what only its user needs: hints, and the folders of exports, which may name a person. */
export function forClient(sentence: string, { searchConsole }: AuditView): string {
  let text = withoutHints(sentence)
  for (const { name } of searchConsole?.sources ?? []) text = text.replaceAll(name, () => basename(name))
  return shorten(text, 1000)
}

/** The funnel, and the crawlers' fetches over time. */
export function evidence(view: AuditView): Content {
  const table = funnelTable(view, MOST_PARTS)
  if (!table) return false
  const parts = (name: string, rows: Content[][]): Content =>
    rows.length > 0 &&
    html`<details><summary>By ${name.toLowerCase()}</summary>${numbers([name, ...table.steps], rows)}</details>`
  const body = html`<div class="card">
    ${funnel(view)}
    <ul class="sentences">${view.funnelLines.map((line) => html`<li>${forClient(String(line), view)}</li>`)}</ul>
    ${parts('File', table.files)}${parts('Section', table.sections)}
  </div>${view.logs && fetches(view.logs)}`
  return section(
    'evidence',
    'From sitemap to search',
    'How many of the listed URLs are known to reach each step.',
    body,
  )
}

function funnel({ urls: { listed }, coverage = {}, funnel }: AuditView): Markup {
  const bar = (step: Step | 'listed', reached: number, unknown = 0): Markup => {
    const missed = listed - reached - unknown
    const lost = funnel?.loss?.step === step ? funnel.loss.urls : 0
    const segments = Object.entries({ reached, unknown, lost, missed: missed - lost }).map(
      ([kind, count]) => count > 0 && html`<i class="${kind}" style="flex:${count}"></i>`,
    )
    const rest = [
      unknown > 0 && html`<span>${formatNumber(unknown)} not known</span> `,
      lost > 0 && html`<b class="warning">${formatNumber(lost)} lost here</b> `,
      missed > lost && html`<span>${formatNumber(missed - lost)} ${lost > 0 && 'more '}not ${step}</span>`,
    ]
    return html`<li>
      <span>${STEP_NAMES[step]}</span> <b>${formatNumber(reached)}${unknown > 0 && '+'}</b> <span class="bar">${segments}</span> <small>${rest}</small>
    </li>`
  }
  const steps = STEPS.map((step) => coverage[step] !== undefined && bar(step, coverage[step], funnel?.unknown[step]))
  return html`<ol class="funnel">${bar('listed', listed)}${steps}</ol>`
}

function fetches({ from, to, days, perDay, crawlers }: LogSummary): Content {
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

export function numbers([first, ...headings]: string[], rows: Content[][]): Markup {
  const line = ([name, ...cells]: Content[]): Markup =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td class="number">${cell}</td>`)}</tr>`
  return html`<div class="numbers" role="group" aria-label="Numbers by ${first}" tabindex="0"><table>
    <thead><tr><th scope="col">${first}</th>${headings.map((name) => html`<th scope="col" class="number">${name}</th>`)}</tr></thead>
    <tbody>${rows.map(line)}</tbody>
  </table></div>`
}
