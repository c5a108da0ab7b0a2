import { formatNumber, printable, shorten } from '../../../model/text.ts'
import type { UrlVerdict } from '../../../sitemap/record/rows.ts'
import { positionsIn, type Standing } from '../../view/url-filter.ts'
import type { TableView } from '../address.ts'
import { standingName, VERDICTS } from '../labels.ts'
import { pathText } from '../markup.ts'
import type { RowsHead } from '../row-blocks.ts'
import type { Rows } from './rows.ts'

const MOST_CHOICES = 500

export type Field = HTMLInputElement | HTMLSelectElement

/** Adds the largest files and sections to their menus. */
export function offerChoices({ files, sections, head }: Rows): void {
  for (const [name, counts] of [['file', files] as const, ['section', sections] as const]) {
    const menu = document.querySelector(`[name=${name}]`) as HTMLSelectElement
    // A site may have a folder for each page.
    const least = counts.size > MOST_CHOICES * 10 && name === 'section' ? 2 : 1
    const choices: [string, number][] = []
    for (const choice of counts) if (choice[1] >= least) choices.push(choice)
    for (const [value, count] of choices.sort((one, other) => other[1] - one[1]).slice(0, MOST_CHOICES)) {
      menu.add(new Option(`${printable(choiceName(name, value, head))} (${formatNumber(count)})`, value))
    }
  }
}

/** Sets every field. A menu that lacks the value gets it, so no filter works unseen. */
export function showInFields(view: TableView, head: RowsHead): void {
  for (const field of document.querySelectorAll<Field>('#urls [name]')) {
    const name = field.name as keyof TableView
    const value = view[name] ?? ''
    if (field.value !== value) field.value = value
    if (field instanceof HTMLSelectElement && field.value !== value) {
      field.add(new Option(printable(shorten(choiceName(name, value, head))), value, false, true))
    }
  }
}

function choiceName(name: keyof TableView, value: string, { site, rules }: RowsHead): string {
  const [first = '', second] = value.split(' ')
  switch (name) {
    case 'verdict':
      if (value === 'listed') return 'Listed'
      return value
        .split(',')
        .map((verdict) => VERDICTS[verdict as UrlVerdict]?.name ?? verdict)
        .join(' or ')
    case 'finding':
      return rules[first]?.title ?? value
    case 'faults':
      return value === 'harmful' ? 'Those that cost the URL' : 'Errors and warnings'
    case 'file':
      return positionsIn(value) ? 'The other files' : pathText(value, site)
    case 'section':
      return pathText(value, site)
    case 'funnel':
      return standingName(first, second as Standing)
    case 'dates':
      return value === 'none' ? 'No date' : [...new Set(value.split('..'))].join(' to ')
    default:
      return value
  }
}
