import type { AuditReport, LastmodHistogram } from '../../check/audit/report.ts'
import { monthNumber } from '../../model/date.ts'
import { sum } from '../../model/sum.ts'
import { counted } from '../view/phrase.ts'
import { LISTED } from '../view/url-filter.ts'
import { html, type Markup, section, spoken } from './markup.ts'

const MONTH_NAMES = 'January February March April May June July August September October November December'.split(' ')

const FEWEST_MONTHS = 12
const MOST_MONTHS = 18
const MOST_YEARS = 16
/** The share of dates that may be lumped together as "earlier" before the bars turn from months to years. */
const MOST_EARLIER = 0.25

interface Bin {
  readonly label: string
  /** Stands under a month's name, where the year starts. */
  readonly year?: number
  readonly startsYear?: boolean
  readonly kind: 'dated' | 'earlier' | 'future'
  urls: number
  /** Those of its months that have URLs, oldest first. */
  readonly months: string[]
}

export function dayOf(moment: string): string {
  const date = new Date(moment)
  return `${date.getUTCDate()} ${MONTH_NAMES[date.getUTCMonth()]} ${date.getUTCFullYear()}`
}

export function dates({ lastmod, auditedAt }: AuditReport): Markup {
  const title = 'When pages last changed'
  const dated = totalOf(lastmod.months)
  if (dated === 0) return section('dates', title, 'The sitemap gives no valid date for any URL.', false)
  const bins = binsOf(lastmod.months, monthNumber(auditedAt))
  const tallest = Math.max(...bins.map(({ urls }) => urls))
  const bars = bins.map(
    ({
      label,
      year,
      startsYear,
      kind,
      urls,
      months,
    }) => html`<li class="${kind}" style="--size:${(urls / tallest).toFixed(3)}">
      <span class="period">${label} ${year !== undefined && html`<span class="${startsYear ? 'year' : 'year again'}">${year}</span>`}</span>
      <span class="column">${urls > 0 && html`<i></i>`}<b>${urls > 0 ? counted(urls, { dates: `${months[0]}..${months.at(-1)}` }) : spoken('0')}</b></span>
    </li>`,
  )
  const { undated } = lastmod
  const without = html`${counted(undated, { ...LISTED, dates: 'none' }, 'URL')} ${undated === 1 ? 'has' : 'have'} none.`
  const lead = html`URLs by the date that the sitemap gives. ${undated > 0 ? without : 'Every URL has one.'}`
  const size = tallest >= 100_000 ? 'wide' : 'narrow'
  return section('dates', title, lead, html`<ol class="card histogram ${size}">${bars}</ol>`)
}

/** A bar for each month up to the audit's, or for each year when the dates reach far back. */
function binsOf(given: LastmodHistogram['months'], now: number): Bin[] {
  const months = given.map(({ month, urls }) => ({ name: month, month: monthNumber(month), urls }))
  const old = months.filter(({ month }) => month <= now - MOST_MONTHS)
  const step = totalOf(old) > totalOf(months) * MOST_EARLIER ? 12 : 1
  const last = Math.floor(now / step)
  // One stray date, as of the year 1970, must not add a row of empty bars.
  const reach = step === 1 ? MOST_MONTHS : MOST_YEARS
  const periods = months.map(({ month }) => Math.floor(month / step))
  const oldest = Math.min(last, periods.find((period) => period > last - reach) ?? last)
  const span = last - oldest + 1
  const length = step === 1 ? Math.max(FEWEST_MONTHS, span) : span
  const first = last - length + 1
  const bins = Array.from({ length }, (_, index): Bin => {
    const period = first + index
    if (step === 12) return { label: String(period), kind: 'dated', urls: 0, months: [] }
    const label = MONTH_NAMES[period % 12]?.slice(0, 3) ?? ''
    return {
      label,
      year: Math.floor(period / 12),
      startsYear: index === 0 || period % 12 === 0,
      kind: 'dated',
      urls: 0,
      months: [],
    }
  })
  const earlier: Bin = { label: 'Earlier', kind: 'earlier', urls: 0, months: [] }
  const future: Bin = { label: 'Future', kind: 'future', urls: 0, months: [] }
  for (const { name, month, urls } of months) {
    const bin = month > now ? future : (bins[Math.floor(month / step) - first] ?? earlier)
    bin.urls += urls
    bin.months.push(name)
  }
  return [earlier, ...bins, future].filter(({ kind, urls }) => kind === 'dated' || urls > 0)
}

function totalOf(months: readonly { urls: number }[]): number {
  return sum(months.map(({ urls }) => urls))
}
