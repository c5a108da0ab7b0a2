import { NOT_ALL_READ } from '../../check/audit/not-checked.ts'
import { STEPS } from '../../check/audit/report.ts'
import { EVIDENCE_COLUMNS } from '../../check/evidence/evidence.ts'
import { sum } from '../../model/sum.ts'
import { countOf, formatNumber } from '../../model/text.ts'
import { traitsOf } from '../../rules/all-rules.ts'
import { AUDIT_COLUMNS, BASELINE_COLUMNS, PROJECT_COLUMNS, UNLISTED_VERDICTS } from '../../sitemap/record/rows.ts'
import type { AuditView } from '../view/audit.ts'
import { counted } from '../view/phrase.ts'
import { LISTED, type UrlFilter } from '../view/url-filter.ts'
import { TABLE_ADDRESS } from './address.ts'
import { standingName, VERDICTS } from './labels.ts'
import { type Content, html, Markup, section, urlText } from './markup.ts'
import type { RowsHead } from './row-blocks.ts'
import { compressed, countRows, type PackedRows } from './row-packer.ts'

const ORDERS = { clicks: 'Most clicks', impressions: 'Most shown', crawls: 'Most Google visits', inlinks: 'Most links' }

const CHANGES = { new: 'New faults', fixed: 'Fixed', 'left-faulty': 'Delisted with a fault' }
const STANDINGS = ['reached', 'missed', 'lost', 'unknown'] as const

type Choice = [value: string, name: string]

/** The frame of the table, which the page's script fills. */
export function urls(view: AuditView, rows: PackedRows): Markup {
  const cut = cutText(rows)
  const turners = html`<button type="button" class="button" data-turn="-1">Previous</button>
    <button type="button" class="button" data-turn="1">Next</button>`
  // One pager stands before the rows, so that the keyboard reaches it without passing them all.
  const body = html`
    <p class="notice unscripted">The list of URLs needs scripts. Open this file in a web browser to search it.</p>
    ${cut && html`<p class="notice">${cut}</p>`}
    <div class="card explorer scripted-only">
      <form id="filter" role="search" aria-label="URLs" autocomplete="off">
        <label class="words">Look up a URL, or search by word
          <input type="search" name="words" placeholder="${urlText(view.site)}..." spellcheck="false" autocapitalize="none">
        </label>
        ${menus(view, rows)}
      </form>
      <div id="answer" aria-live="polite"></div>
      <div id="results" aria-busy="true">
        <div class="toolbar">
          <p id="count" role="status">Reading the URLs</p>
          <a id="clear" href="${TABLE_ADDRESS}">Clear filters</a>
          <button type="button" id="download" class="button" hidden>Download CSV</button>
          <span id="top-pager" hidden>${turners}</span>
        </div>
        <div id="table"></div>
        <div id="pager" class="toolbar" hidden>
          <p id="range" aria-live="polite"></p>
          <label>Rows <select name="rows" autocomplete="off"><option>20</option><option>200</option><option>1000</option></select></label>
          ${turners}
        </div>
      </div>
    </div>`
  const verdict = UNLISTED_VERDICTS.join()
  const unlisted = countRows(rows, { verdict }).kept
  const lead = html`The listed URLs${unlisted > 0 && html`, and ${counted(unlisted, { verdict }, 'URL')} that no sitemap lists`}, the worst first.`
  return section('urls', 'Every URL', lead, body)
}

function menus(view: AuditView, rows: PackedRows): Content {
  /** Offers the choices that have rows. The script adds the files, the sections, and whatever else a number leads to. */
  function counting(name: keyof UrlFilter, label: string, choices: readonly Choice[]): Markup {
    const offered = choices.flatMap(([value, text]): Choice[] => {
      const { kept } = countRows(rows, { [name]: value })
      return kept > 0 ? [[value, `${text} (${formatNumber(kept)})`]] : []
    })
    return menu(name, label, offered)
  }
  const verdicts = Object.entries(VERDICTS).map(([value, { name }]): Choice => [value, name])
  const findings = view.findings.map(({ filter, title }): Choice => [filter.finding ?? '', title])
  const fixed = [...new Set(view.baseline?.fixed.map(({ rule }) => rule))].map(
    (rule): Choice => [`${rule} fixed`, `Fixed: ${traitsOf(rule).plain.title}`],
  )
  const standings = STEPS.filter((step) => view.coverage?.[step] !== undefined).flatMap((step) =>
    STANDINGS.map((standing): Choice => [`${step} ${standing}`, standingName(step, standing)]),
  )
  const orders = Object.entries(ORDERS).filter(([column]) => rows.columns.includes(column))
  return [
    counting('verdict', 'Verdict', verdicts),
    counting('finding', 'Finding', [...findings, ...fixed]),
    menu('file', 'Sitemap file', []),
    menu('section', 'Section', []),
    counting('change', 'Change', view.changesText ? Object.entries(CHANGES) : []),
    counting('funnel', 'Funnel', standings),
    menu('faults', 'Faults', []),
    menu('dates', 'Last changed', []),
    menu('reason', "Google's reason", []),
    menu('order', 'Order', orders, 'Worst first'),
  ]
}

function menu(name: keyof UrlFilter, label: string, choices: readonly Choice[], any = 'All'): Markup {
  const options = choices.map(([value, text]) => html`<option value="${value}">${text}</option>`)
  return html`<label class="${name}-menu">${label}<select name="${name}"><option value="">${any}</option>${options}</select></label>`
}

function cutText(rows: PackedRows): string | false {
  const { all, kept } = countRows(rows, {})
  const faulty = rows.counts.filter(({ state }) => state.touches.length > 0)
  const left = sum(faulty.map((count) => count.all - count.kept))
  const rest =
    left === 0 ? 'Every URL with a finding is among them.' : `${countOf(left, 'URL')} with a finding did not fit.`
  return (
    kept < all && `This page holds ${formatNumber(kept)} of the ${countOf(all, 'URL')}, the faulty ones first. ${rest}`
  )
}

/** The rows, as elements that no browser runs or shows. */
export function rowData(view: AuditView, rows: PackedRows): Content {
  const { states, files, blocks } = rows
  const rules = states.flatMap(({ cells }) =>
    [cells.rules, cells.fixedRules, cells.formerRules].flatMap((ids) => ids ?? []),
  )
  const keptListed = countRows(rows, LISTED).kept
  const doubts = [
    view.notChecked.includes(NOT_ALL_READ) && 'It may be in a sitemap file that was not read, or not to its end.',
    keptListed < view.urls.listed && 'It may be among the URLs that this page had no room for.',
  ].filter(Boolean)
  // Evidence brings its columns in groups, as in the record.
  const evidence = EVIDENCE_COLUMNS.filter((group) => group.some((column) => rows.columns.includes(column))).flat()
  const head: RowsHead = {
    site: view.site,
    states,
    files,
    tree: view.files.map(({ url, parent }) => ({ url, parent })),
    columns: [
      ...AUDIT_COLUMNS,
      ...evidence,
      ...(view.baseline ? BASELINE_COLUMNS : []),
      ...(view.project ? PROJECT_COLUMNS : []),
    ],
    rules: Object.fromEntries(rules.map((rule) => [rule, traitsOf(rule).plain])),
    marksNew: !view.baseline?.isFirst,
    kept: countRows(rows, {}).kept,
    doubt: doubts.length > 0 ? `It is not listed in what this report holds. ${doubts.join(' ')}` : '',
  }
  // Base64 needs no escapes.
  return [compressed(JSON.stringify(head)), ...blocks].map(
    (text) => new Markup(`\n<script class="rows" type="text/plain">${text}</script>`),
  )
}
