import { readFileSync } from 'node:fs'
import type { AuditReport } from '../../check/audit/report.ts'
import { UsageError } from '../../model/errors.ts'
import { packageFile } from '../../model/package.ts'
import { formatNumber } from '../../model/text.ts'
import type { AuditRow } from '../../sitemap/record/rows.ts'
import { type AuditView, auditView } from '../view/audit.ts'
import { changes } from './changes.ts'
import { dates, dayOf } from './dates.ts'
import { siteName, wholePage } from './document.ts'
import { evidence, forClient } from './evidence.ts'
import { files } from './files.ts'
import { findings } from './findings.ts'
import { type Content, html, Markup, section } from './markup.ts'
import { MOST_ROWS, type PackedRows, RowPacker } from './row-packer.ts'
import { summary } from './summary.ts'
import { trendCharts } from './trend.ts'
import { unlisted } from './unlisted.ts'
import { rowData, urls } from './urls.ts'

/** Beside the rows. */
const MOST_BYTES = 1_000_000
const MOST_SENTENCES = 20
/** How many files to show, and how many places of each finding. */
const DETAIL_LEVELS = [
  { files: 400, places: 5 },
  { files: 100, places: 3 },
  { files: 25, places: 1 },
  { files: 10, places: 0 },
] as const

/**
 * The HTML report of an audit: one file that works offline. Given no rows, it has no table of URLs.
 *
 * @example
 * const page = new HtmlReport()
 * const report = await audit('https://example.com', { onUrl: page.add })
 * await writeFile('report.html', page.render(report))
 */
export class HtmlReport {
  private readonly packer: RowPacker

  /** Past `maxUrls`, the table keeps the faulty URLs first. It is 1,000,000 by default, and at most. */
  constructor({ maxUrls = MOST_ROWS }: { maxUrls?: number } = {}) {
    if (!(Number.isInteger(maxUrls) && maxUrls > 0 && maxUrls <= MOST_ROWS)) {
      throw new UsageError(`\`maxUrls\` must be a whole number from 1 to ${formatNumber(MOST_ROWS)}.`)
    }
    this.packer = new RowPacker(maxUrls)
  }

  /** Takes one row of the audit. Pass it as `onUrl`. */
  readonly add = (row: AuditRow): void => this.packer.add(row)

  /** Gives the whole page. */
  render(report: AuditReport): string {
    const view = auditView(report)
    const rows = this.packer.finish()
    const hasRows = rows.blocks.length > 0
    const script = hasRows ? readFileSync(packageFile('dist/report/browser.js'), 'utf8') : ''
    let content = html``
    for (const detail of DETAIL_LEVELS) {
      content = body(view, rows, detail)
      if (Buffer.byteLength(content.text) < MOST_BYTES) break
    }
    const scripts = hasRows && [html`<script>${new Markup(script)}</script>`, rowData(view, rows)]
    return wholePage(`Sitemap audit of ${siteName(view.site)}`, [content, scripts], script)
  }
}

function body(view: AuditView, rows: PackedRows, detail: (typeof DETAIL_LEVELS)[number]): Markup {
  const hasRows = rows.blocks.length > 0
  return html`<header>
      <h1><span class="eyebrow">Sitemap audit</span> ${siteName(view.site)}</h1>
      <p class="about">
        <time datetime="${view.auditedAt}">${dayOf(view.auditedAt)}</time>
        ${[view.filesText, view.pagesText].map((fact) => html` · <span>${fact}</span>`)}
      </p>
      <p class="intro">A sitemap lists a site's page addresses (URLs) for search engines.</p>
      <nav aria-label="Sections">
        <a href="#findings">Findings</a>${view.funnel && html`<a href="#evidence">Funnel</a>`}
        <a href="#files">Files</a><a href="#scope">Not checked</a>
        ${hasRows && html`<a class="scripted-only" href="#urls" data-look-up>Look up a URL</a>`}
      </nav>
    </header>
    <main>
      ${summary(view, rows)}${changes(view, rows)}${findings(view, rows, detail.places)}${trend(view)}${unlisted(rows)}${evidence(view)}
      ${hasRows && urls(view, rows)}${files(view, detail.files)}${dates(view)}${scope(view)}
    </main>
    <footer>
      Made with Mapwright, which predicts from documented rules what search engines do with a sitemap. Whether to show a page is each search engine's own choice.
    </footer>`
}

function trend({ project: { audits } = { audits: [] } }: AuditView): Content {
  const lead = `The ${formatNumber(audits.length)} finished audits of this site.`
  return audits.length > 1 && section('trend', 'Over time', lead, trendCharts(audits))
}

function scope(view: AuditView): Markup {
  const { notChecked, notes, target, site } = view
  function list(sentences: readonly string[]): Markup {
    const items = sentences.slice(0, MOST_SENTENCES).map((text) => html`<li>${forClient(text, view)}</li>`)
    const more = sentences.length - items.length
    return html`<ul class="sentences">${items}${more > 0 && html`<li>And ${formatNumber(more)} more.</li>`}</ul>`
  }
  // A local path means nothing to the reader, and may name a person.
  const origin = /^https?:/i.test(target)
    ? `Over the network, starting from ${target}`
    : `From local files, as if served at ${site}`
  const body = html`<div class="card">
    ${list(notChecked.length > 0 ? notChecked : ['Every check ran on every file and page.'])}
    <h3>How the site was read</h3>${list([origin, ...notes])}
  </div>`
  return section('scope', 'What was not checked', false, body)
}
