import { formatNumber, shorten } from '../../../model/text.ts'
import type { AuditRow, UrlVerdict } from '../../../sitemap/record/rows.ts'
import { addressOf } from '../address.ts'
import { COLUMN_NAMES, VERDICTS } from '../labels.ts'
import { inLetters } from '../letters.ts'
import { type Content, html, link, type Markup, pathText, spoken, urlText } from '../markup.ts'
import type { RowsHead } from '../row-blocks.ts'
import type { RowState } from '../row-state.ts'
import type { Rows } from './rows.ts'

const EVIDENCE_IN_TABLE = ['inlinks', 'crawls', 'indexed', 'clicks']

export function verdictPill(verdict: UrlVerdict): Markup {
  return html`<span class="pill ${verdict}">${VERDICTS[verdict].name}</span>`
}

export function table(ids: Uint32Array, rows: Rows): Markup {
  const { site, columns } = rows.head
  const evidence = columns.filter((column) => EVIDENCE_IN_TABLE.includes(column))
  const lines = [...ids].map((id) => {
    const { block, index } = rows.at(id)
    const row = block.rowAt(index)
    const cells = evidence.map(
      (column) => html`<td class="number" data-name="${COLUMN_NAMES[column]}">${cellText(row, column)}</td>`,
    )
    return html`<tr>
      <th scope="row"><button type="button" data-row="${id}" aria-expanded="false">
        ${row.loc?.trim() ? pathText(row.loc, site) : '(no address)'}
      </button></th>
      <td>${verdictPill(row.verdict)}</td>
      <td class="reasons">${titles(row, block.stateAt(index), rows)}</td>
      ${cells}
    </tr>`
  })
  return html`<table>
    <caption>${spoken('The URLs. Each opens its details.')}</caption>
    <thead><tr>
      <th scope="col">URL</th><th scope="col">Verdict</th><th scope="col">Findings</th>
      ${evidence.map((column) => html`<th scope="col" class="number">${COLUMN_NAMES[column]}</th>`)}
    </tr></thead>
    <tbody>${lines}</tbody>
  </table>`
}

function titles(row: AuditRow, state: RowState, { head }: Rows): Content {
  const { byRule, remark } = detailsOf(row)
  const faults = rulesOf(state).map((rule) => {
    const { title } = head.rules[rule] ?? {}
    return html`<div>${newTag(state, rule, head)}${title}${detail(byRule.get(rule), title, 200)}</div>`
  })
  return [
    faults,
    pastFaults(state, head).map((fault) => html`<div>${fault}</div>`),
    row.verdict !== 'unchecked' && detail(remark, '', 200),
  ]
}

/** All that is known of one row. */
export function rowFacts(id: number, rows: Rows): Markup {
  const { block, index } = rows.at(id)
  const [row, state] = [block.rowAt(index), block.stateAt(index)]
  const { site, columns, rules } = rows.head
  const { byRule, remark } = detailsOf(row)
  const own = rulesOf(state)
  const reasons = own.map((rule) => {
    const { title, harm, todo } = rules[rule] ?? {}
    return html`<li>
      ${newTag(state, rule, rows.head)}<a href="#${rule}">${title}</a>. ${harm} <b>Fix:</b> ${todo}${detail(byRule.get(rule), title, 1000)}
    </li>`
  })
  const ofFiles = (row.rules ?? [])
    .filter((rule) => !own.includes(rule))
    .map((rule) => html`<li>Of its file, and harmless to the URL: <a href="#${rule}">${rules[rule]?.title}</a></li>`)
  const items = [...reasons, ...pastFaults(state, rows.head).map((fault) => html`<li>${fault}</li>`), ...ofFiles]
  const rest = { ...row, details: remark }
  const fact = (name: string | undefined, value: Content): Content =>
    name && value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`
  const section = rows.sectionOf(row.loc ?? '')
  const file = row.file && pathText(row.file, site)
  return html`<div class="facts">
    <p>${VERDICTS[row.verdict].ofOne}</p>
    ${items.length > 0 && html`<ul>${items}</ul>`}
    <dl>
      ${fact('Address', row.loc && link(row.loc, urlText(row.loc)))}
      ${fact('Sitemap file', file && html`<a href="${addressOf({ file: row.file })}">${file}</a>`)}
      ${fact('Section', section && html`<a href="${addressOf({ section })}">${urlText(section)}</a>`)}
      ${columns.map((column) => fact(COLUMN_NAMES[column], cellText(rest, column)))}
    </dl>
  </div>`
}

function pastFaults({ fixes, cells: { formerRules = [] } }: RowState, { rules }: RowsHead): Markup[] {
  return [
    ...fixes.map((rule) => html`<span class="tag fixed">Fixed</span> ${rules[rule]?.title}`),
    ...formerRules.map((rule) => html`<span class="tag">While listed</span> ${rules[rule]?.title}`),
  ]
}

/** The column has `rule: detail` for each rule, and may end with a remark, such as why the URL was not checked. */
function detailsOf({ details, rules = [] }: AuditRow): { byRule: Map<string, string>; remark: string } {
  const byRule = new Map<string, string>()
  const remarks: string[] = []
  for (const part of details?.split(/ \| (?=[a-z0-9 -]+: )/) ?? []) {
    const rule = rules.find((each) => part.startsWith(`${each}: `))
    if (rule) byRule.set(rule, part.slice(`${rule}: `.length))
    else remarks.push(part)
  }
  return { byRule, remark: remarks.join(' | ') }
}

/** A rule with nothing particular to say of the URL starts with its title, which is shown already. */
function detail(text: string | undefined, title: string | undefined, longest: number): Content {
  const rest = title && text?.startsWith(title) ? text.slice(`${title}, `.length) : text
  return rest && html`<div class="detail">${shorten(inLetters(rest), longest)}</div>`
}

/** Those that decide the verdict come first. */
function rulesOf({ touches, cells: { verdict } }: RowState): string[] {
  return [...new Set([...touches.filter(({ effect }) => effect === verdict), ...touches].map(({ rule }) => rule))]
}

function newTag({ cells: { newRules } }: RowState, rule: string, { marksNew }: RowsHead): Content {
  return marksNew && newRules?.includes(rule) && html`<span class="tag new">New</span> `
}

function cellText(row: AuditRow, column: keyof AuditRow): string {
  const cell: unknown = row[column]
  // The column has the last status, and the hops have the URL's own.
  const ownStatus = column === 'status' && /\((\d{3})\) -> /.exec(row.redirects ?? '')?.[1]
  if (ownStatus) return cell ? `${ownStatus}, and ${cell} after forwarding` : ownStatus
  if (typeof cell === 'boolean') return cell ? 'Yes' : 'No'
  return typeof cell === 'number' ? formatNumber(cell) : shorten(inLetters(String(cell ?? '')), 1000)
}
