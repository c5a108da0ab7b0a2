import { basename } from 'node:path'
import type { Direction, HistoryReport } from '../../check/history/report.ts'
import { countOf } from '../../model/text.ts'
import { type AuditLine, type HistoryView, historyView, type SiteView } from '../view/history.ts'
import { siteName, wholePage } from './document.ts'
import { type Content, html, type Markup, numbers, section } from './markup.ts'
import { trendCharts } from './trend.ts'

const MOST_CHANGES = 20

/** A `title` heads one site's page, where the list of changes would make too long a heading. */
const TONES: Record<Direction, { card: string; pill: string; title: string }> = {
  worse: { card: 'bad', pill: 'error', title: 'The site got worse' },
  warned: { card: 'doubtful', pill: 'warning', title: 'The site has new warnings' },
  steady: { card: 'neutral', pill: '', title: 'The site is steady' },
  first: { card: 'neutral', pill: '', title: 'One audit so far' },
  better: { card: 'neutral', pill: 'confirmed', title: 'The site got better' },
}

/** The HTML page of a history: one file that works offline, with no script. */
export function historyHtml(report: HistoryReport): string {
  const view = historyView(report)
  const { sites, only, headline, notes, unread } = view
  const name = only ? siteName(only.name) : countOf(sites.length + unread.length, 'project')
  const details = sites.map((site, index) =>
    section(`site-${index + 1}`, only ? 'Over time' : siteName(site.name), !only && site.state, overTime(site, view)),
  )
  // The page may go to a client, and a folder may name a person.
  const problems = unread.map(
    ({ project, problem }) => html`<p class="notice">${problem.replaceAll(project, () => basename(project))}</p>`,
  )
  const body = html`<header><h1><span class="eyebrow">Sitemap history</span> ${name}</h1></header>
    <main>
      <section id="summary" class="card ${TONES[sites[0]?.latest?.direction ?? 'first'].card}" aria-labelledby="summary-title">
        <h2 id="summary-title">${only?.latest?.change ? TONES[only.latest.direction].title : headline}</h2>
        ${only?.latest?.change && html`<p>${headline}.</p>`}
        ${only ? html`<p class="lead">${only.state}</p>` : html`<ol class="changes">${sites.map(overview)}</ol>`}
        ${problems}
      </section>
      ${details}
    </main>
    <footer>${notes.join(' ')} Times are in UTC. Made with Mapwright.</footer>`
  return wholePage(`Sitemap history of ${name}`, body)
}

function overview({ name, latest, state }: SiteView, index: number): Markup {
  const when = latest && html`Audited <time>${latest.when}</time>. `
  return html`<li>
    <a href="#site-${index + 1}">${siteName(name)}</a> ${latest && pill(latest)}
    <p>${latest?.change} <small>${when}${state}</small></p>
  </li>`
}

function overTime({ lines }: SiteView, { headings, only }: HistoryView): Content {
  if (lines.length === 0) return false
  const newestFirst = lines.toReversed()
  const changed = newestFirst.filter(({ change }) => change !== '')
  // Most sites gain a few URLs every day, which must not crowd out the day on which something broke.
  const telling = changed.length > MOST_CHANGES ? changed.filter(({ direction }) => direction !== 'steady') : changed
  const changes = telling
    .slice(0, MOST_CHANGES)
    .map((line) => html`<li><time>${line.when}</time> ${pill(line)} <p>${line.change}</p></li>`)
  const others = changed.length - changes.length
  const rows = newestFirst.map(({ when, cells }) => [when, ...cells])
  return html`${trendCharts(lines.map(({ audit }) => audit))}
    <div class="card">
      <h3>What changed</h3>
      ${changes.length > 0 && html`<ol class="changes">${changes}</ol>`}
      ${changed.length === 0 && html`<p class="aside">No change was found.</p>`}
      ${others > 0 && html`<p class="aside">Not shown: ${countOf(others, 'audit')} with older or lesser changes.</p>`}
      <details ${only && 'open'}>
        <summary>${countOf(lines.length, 'audit')} as numbers</summary>${numbers(['Audit', ...headings], rows)}
      </details>
    </div>`
}

function pill({ direction, directionName }: AuditLine): Markup {
  return html`<span class="pill ${TONES[direction].pill}">${directionName}</span>`
}
