import { basename } from 'node:path'
import { STEPS, type Step } from '../../check/audit/report.ts'
import { withoutHints } from '../../model/hint.ts'
import { shorten } from '../../model/text.ts'
import type { AuditView } from '../view/audit.ts'
import { funnelTable } from '../view/funnel.ts'
import { counted, labelled, Phrase, type Words } from '../view/phrase.ts'
import { LISTED, type Standing, type UrlFilter } from '../view/url-filter.ts'
import { fetches } from './fetches.ts'
import { inLetters } from './letters.ts'
import { type Content, html, type Markup, numbers, section, segments } from './markup.ts'

const MOST_PARTS = 8

const STEP_NAMES: Record<Step | 'listed', string> = {
  listed: 'Listed in a sitemap',
  linked: 'Linked from the site',
  crawled: 'Crawled (visited) by Google',
  indexed: 'Indexed (kept) by Google',
  clicked: 'Clicked in search',
}

/** A sentence of the audit without what only its user needs: hints, and the folders of exports, which may name a person. */
export function forClient(sentence: Words, view: AuditView): Content {
  if (sentence instanceof Phrase) {
    return new Phrase(sentence.parts.map((part) => (typeof part === 'string' ? inLetters(part) : part)))
  }
  let text = withoutHints(sentence)
  for (const { name } of view.searchConsole?.sources ?? []) text = text.replaceAll(name, () => basename(name))
  return shorten(inLetters(text), 1000)
}

/** The funnel, and the crawlers' fetches. */
export function evidence(view: AuditView): Content {
  const table = funnelTable(view, MOST_PARTS)
  if (!table) return false
  const parts = (name: string, rows: Words[][]): Content =>
    rows.length > 0 &&
    html`<details><summary>By ${name.toLowerCase()}</summary>${numbers(
      [name, ...table.steps],
      rows.map((row) => row.map((cell) => forClient(cell, view))),
    )}</details>`
  const body = html`<div class="card">
    ${funnel(view)}
    <ul class="sentences">${view.funnelLines.map((line) => html`<li>${forClient(line, view)}</li>`)}</ul>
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
    const those = (standing: Standing): UrlFilter => (step === 'listed' ? LISTED : { funnel: `${step} ${standing}` })
    const missed = listed - reached - unknown
    const lost = funnel?.loss?.step === step ? funnel.loss.urls : 0
    const rest = [
      unknown > 0 && html`<span>${labelled(unknown, those('unknown'), 'not known')}</span> `,
      missed > lost && html`<span>${labelled(missed, those('missed'), `not ${step}`)}</span> `,
      lost > 0 &&
        html`<b class="warning">${labelled(lost, those('lost'), missed > lost ? 'of them lost here' : 'lost here')}</b>`,
    ]
    return html`<li>
      <span>${STEP_NAMES[step]}</span> <b>${counted(reached, those('reached'))}${unknown > 0 && '+'}</b> <span class="bar">${segments({ reached, unknown, lost, missed: missed - lost })}</span> <small>${rest}</small>
    </li>`
  }
  const steps = STEPS.map((step) => coverage[step] !== undefined && bar(step, coverage[step], funnel?.unknown[step]))
  return html`<ol class="bars funnel">${bar('listed', listed)}${steps}</ol>`
}
