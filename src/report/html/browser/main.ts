// The page's one script. Without it, the summary and the findings still show.
// Every control changes the address, and the table shows what the address says.

import { countOf, formatNumber } from '../../../model/text.ts'
import type { UrlFilter } from '../../view/url-filter.ts'
import { addressOf, TABLE_ADDRESS, type TableView, viewAt } from '../address.ts'
import { html } from '../markup.ts'
import { download } from './download.ts'
import { lookUp, urlMeant } from './look-up.ts'
import { type Field, offerChoices, showInFields } from './menus.ts'
import { rowFacts, table } from './row-views.ts'
import { Rows } from './rows.ts'

const FEW_ROWS = 20
const ROWS_OF_FINDING = 200
const MOST_ROWS = 1000

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement
const all = (selector: string): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(selector)]

let view: TableView = {}
/** The rows of the latest filter. Turning a page does not search again. */
let found: { address: string; ids: Uint32Array } | undefined
let search = new AbortController()

document.documentElement.classList.add('scripted')
for (const count of all('[data-href]')) count.setAttribute('href', count.dataset.href as string)
// The rows come after this script, which can therefore tell when the file was cut short.
const loaded = new Promise((parsed) => addEventListener('DOMContentLoaded', parsed)).then(async () => {
  const rows = await Rows.read(all('script.rows'), (share) => {
    byId('count').textContent = `Reading the URLs: ${Math.round(share * 10) * 10}%`
  })
  offerChoices(rows)
  return rows
})
show(viewAt(location.hash))
if (location.hash.startsWith(TABLE_ADDRESS)) goToTable()

addEventListener('popstate', ({ state }) => {
  if (addressOf(viewAt(location.hash)) !== addressOf(view)) show(viewAt(location.hash))
  // The browser scrolls back to where the reader was, unless the address was just typed.
  if (!state && location.hash.startsWith(TABLE_ADDRESS)) goToTable()
})
byId('filter').addEventListener('submit', (event) => event.preventDefault())
byId('urls').addEventListener('input', (event) => {
  const { name, value } = event.target as Field
  navigate({ ...view, [name]: value, page: '' }, name === 'words')
})
byId('download').addEventListener('click', () => save(view, byId('download')))
document.addEventListener('click', (event) => {
  const control = (event.target as Element).closest<HTMLElement>(
    `[href^="${TABLE_ADDRESS}"], [data-save], [data-row], [data-turn]`,
  )
  if (!control) return
  const { row, save: saved, turn, lookUp } = control.dataset
  if (row) toggleFacts(control)
  else if (saved) save(viewAt(saved), control)
  else if (turn) turnPage(control)
  else if (!(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault()
    if (lookUp === undefined) navigate(viewAt(control.getAttribute('href') as string))
    goToTable()
    if (lookUp !== undefined) all('[name=words]')[0]?.focus()
  }
})

/** Back undoes a whole search, not one letter of it. */
function navigate(next: TableView, isTyping = false): void {
  const isSameStep = (isTyping && history.state?.isTyping) || addressOf(next) === location.hash
  show(next)
  history[isSameStep ? 'replaceState' : 'pushState']({ isTyping }, '', addressOf(next))
}

function goToTable(): void {
  byId('urls').scrollIntoView()
  byId('urls').focus({ preventScroll: true })
}

function show(next: TableView): void {
  view = next
  search.abort()
  search = new AbortController()
  const { signal } = search
  const { page, rows, ...filter } = view
  const pageSize = Math.min(wholeNumber(rows) ?? (filter.finding ? ROWS_OF_FINDING : FEW_ROWS), MOST_ROWS)
  byId('results').ariaBusy = 'true'
  byId('urls').classList.toggle('filtered', Object.values(filter).some(Boolean))
  loaded
    .then(async (rows) => {
      signal.throwIfAborted()
      showInFields({ ...view, rows: String(pageSize) }, rows.head)
      draw(rows, await find(filter, rows, signal), wholeNumber(page) ?? 1, pageSize)
      byId('results').ariaBusy = 'false'
    })
    .catch(() => {
      if (signal.aborted) return
      byId('count').textContent = 'The URLs cannot be shown. This file is damaged, or the browser is too old.'
    })
}

/** An address may have been edited by hand. */
function wholeNumber(text = ''): number | undefined {
  return /^[1-9]\d*$/.test(text) ? Number(text) : undefined
}

/** Gives the rows of a filter, and says what was found. */
async function find(filter: UrlFilter, rows: Rows, signal: AbortSignal): Promise<Uint32Array> {
  const address = addressOf(filter)
  if (found?.address === address) return found.ids
  const url = urlMeant(filter.words ?? '', rows.head.site)
  const answer = url === undefined ? html`` : await lookUp(url, rows, signal)
  const ids = await rows.select(filter, signal)
  signal.throwIfAborted()
  byId('answer').innerHTML = answer.text
  byId('count').textContent = countText(ids.length, filter, rows)
  found = { address, ids }
  return ids
}

function countText(count: number, { words = '', order, ...menus }: UrlFilter, { head }: Rows): string {
  const usesMenus = Object.values(menus).some(Boolean)
  if (count > 0 || head.kept === 0) {
    return words.trim() || usesMenus ? `${formatNumber(count)} of ${countOf(head.kept, 'URL')}` : countOf(count, 'URL')
  }
  if (usesMenus) return 'No URL matches these filters.'
  return urlMeant(words, head.site)
    ? ''
    : `No URL in this report contains this text. ${head.doubt || 'Such a page is not listed.'}`
}

function draw(rows: Rows, ids: Uint32Array, wantedPage: number, pageSize: number): void {
  const pages = Math.max(1, Math.ceil(ids.length / pageSize))
  const page = Math.min(wantedPage, pages)
  const first = (page - 1) * pageSize
  const shown = ids.subarray(first, first + pageSize)
  byId('table').innerHTML = shown.length > 0 ? table(shown, rows).text : ''
  byId('range').textContent =
    `${formatNumber(first + 1)} to ${formatNumber(first + shown.length)} of ${formatNumber(ids.length)}`
  byId('download').hidden = ids.length === 0
  byId('top-pager').hidden = pages === 1
  byId('pager').hidden = pages === 1 && ids.length <= FEW_ROWS
  for (const button of all('[data-turn]')) {
    const target = page + Number(button.dataset.turn)
    button.dataset.page = String(target)
    // A button that is really disabled would lose the keyboard's place.
    button.ariaDisabled = String(target < 1 || target > pages)
  }
}

/** The next page is read from its top, so the focus goes to the pager there. */
function turnPage({ ariaDisabled, dataset }: HTMLElement): void {
  if (ariaDisabled === 'true') return
  navigate({ ...view, page: dataset.page })
  if (byId('results').getBoundingClientRect().top < 0) byId('results').scrollIntoView()
  all(`#top-pager [data-turn="${dataset.turn}"]`)[0]?.focus()
}

async function toggleFacts(button: HTMLElement): Promise<void> {
  const line = button.closest('tr') as HTMLTableRowElement
  const facts = rowFacts(Number(button.dataset.row), await loaded)
  const wasOpen = button.ariaExpanded === 'true'
  button.ariaExpanded = String(!wasOpen)
  if (wasOpen) line.nextElementSibling?.remove()
  else
    line.insertAdjacentHTML(
      'afterend',
      html`<tr class="opened"><td colspan="${line.cells.length}">${facts}</td></tr>`.text,
    )
}

async function save(filter: UrlFilter, button: HTMLElement): Promise<void> {
  if (button.ariaDisabled === 'true') return
  button.ariaDisabled = 'true'
  try {
    await download(filter, await loaded)
  } finally {
    button.ariaDisabled = 'false'
  }
}
