import { countsUrls, type Place } from '../../model/finding.ts'
import { withoutHints } from '../../model/hint.ts'
import { countOf, formatNumber, shorten } from '../../model/text.ts'
import { BASIS_TEXT, SEVERITY_NAMES } from '../format.ts'
import type { AuditView } from '../view/audit.ts'
import { type FindingView, plainExtentOf } from '../view/finding.ts'
import { counted } from '../view/phrase.ts'
import { addressOf } from './address.ts'
import { inLetters } from './letters.ts'
import { type Content, html, link, type Markup, pathText, prose, section, spoken } from './markup.ts'
import { countRows, type PackedRows } from './row-packer.ts'

const LONGEST_TEXT = 1500
/** Where the table has all of a finding's URLs, and its places add nothing to them. */
const MOST_EXAMPLES = 3

export function findings(view: AuditView, rows: PackedRows, mostPlaces: number): Markup {
  if (view.findings.length === 0) return section('findings', 'Findings', 'The checks that ran found no fault.', false)
  const cards = view.findings.map((finding) => card(finding, view, rows, mostPlaces))
  return section('findings', 'Findings', 'Those with the most at stake come first.', cards)
}

function card(finding: FindingView, view: AuditView, rows: PackedRows, mostPlaces: number): Markup {
  const { rule, severity, basis, unit } = finding
  const { harm, todo } = finding.plain
  const newPlaces = view.baseline?.isFirst ? undefined : finding.newPlaces
  const { kept } = countRows(rows, finding.filter)
  const saysNoMore = kept > 0 && unit !== 'file' && finding.places.every(({ detail }) => !detail)
  const most = Math.min(saysNoMore ? MOST_EXAMPLES : Number.POSITIVE_INFINITY, mostPlaces * (kept > 0 ? 1 : 4))
  const shown = (newPlaces ?? finding.places).slice(0, most)
  const positions = shown
    .filter(({ loc, line }) => loc === undefined && line !== undefined && unit !== 'file')
    .map(({ file, line }) => `${pathText(file, view.site)}:${line}`)
  return html`<article class="card finding" id="${finding.anchor}">
    <h3>${finding.title}</h3>
    <p class="labels">
      <span class="pill ${severity}">${SEVERITY_NAMES[severity]}</span> <b>${extentOf(finding, rows)}</b> ${!view.baseline?.isFirst && standing(finding, rows)}
      ${finding.notRechecked !== undefined && html`<span class="tag">${finding.notRechecked < finding.count ? 'Some were not' : 'Not'} checked again</span>`}
    </p>
    <p>${harm}</p>${stake(finding)}
    <p class="fix"><b>Fix</b> <span>${todo}</span></p>
    ${places(shown, { ...finding, newPlaces }, view)}
    ${actions(finding, rows)}
    <p class="technical">
      <b>For the developer:</b> ${shorten(inLetters(finding.message), LONGEST_TEXT)} ${exactFix(finding)} ${positions.length > 0 && `See ${positions.join(', ')}. `}
      Rule <code>${rule}</code>, based on ${BASIS_TEXT[basis]}.
    </p>
  </article>`
}

export function exactFix({ fix }: FindingView): Content {
  return prose(shorten(withoutHints(fix), LONGEST_TEXT))
}

/** By its rows, since a finding's own count takes in the addresses of sitemap files, and counts a page listed twice once. */
export function extentOf(finding: FindingView, rows: PackedRows): Content {
  const { all } = countRows(rows, finding.filter)
  return all > 0 && (countsUrls(finding) || finding.unit === 'place')
    ? counted(all, finding.filter, 'URL')
    : plainExtentOf(finding)
}

export function stake({ stake, sampleCaveat }: FindingView): Content {
  return (stake || sampleCaveat) && html`<p class="stake"><b>${stake}</b>${sampleCaveat && ` ${sampleCaveat}`}</p>`
}

function standing(finding: FindingView, rows: PackedRows): Content {
  const { baseline, newCount, count } = finding
  if (baseline === undefined) return false
  if (baseline === 'known') return html`<span class="tag">Known before</span>`
  const filter = { ...finding.filter, change: 'new' }
  const { all } = countRows(rows, filter)
  const news = all > 0 && countsUrls(finding) ? counted(all, filter) : formatNumber(newCount ?? 0)
  const some = newCount === undefined ? baseline === 'grown' && 'More than before' : html`${news} new`
  return html`<span class="tag new">${(newCount !== count && some) || 'New'}</span>`
}

/** Leads to all the rows of a finding, in the table and as a file. */
export function actions(finding: FindingView, rows: PackedRows): Content {
  const address = addressOf(finding.filter)
  const { all, kept } = countRows(rows, finding.filter)
  if (kept === 0) return false
  const some = kept < all ? `${formatNumber(kept)} of the` : all === 1 ? 'the' : 'all'
  const about = spoken(`: ${finding.title}`)
  return html`<p class="actions scripted-only">
    <a class="button" href="${address}">Show ${some} ${all === 1 ? 'URL' : countOf(all, 'URL')}${about}</a>
    <button type="button" class="button" data-save="${address}">Download CSV${about}</button>
  </p>`
}

function places(
  shown: readonly Place[],
  { count, newCount, newPlaces, hasPlaces }: FindingView,
  view: AuditView,
): Content {
  if (shown.length === 0 || !hasPlaces) return false
  const heading =
    (newCount ?? count) > shown.length ? (newPlaces ? 'New, for example' : 'For example') : newPlaces ? 'New' : 'Where'
  // Entries with no address all look alike.
  const distinct = new Map(shown.map((place) => [`${place.loc ?? place.file} ${place.detail}`, place]))
  const items = [...distinct.values()].map(
    (place) => html`<li>
      ${placeLink(place, view)}${place.detail && html` <span class="detail">${shorten(inLetters(place.detail), 400)}</span>`}
    </li>`,
  )
  return html`<h4>${heading}</h4><ul class="places">${items}</ul>`
}

export function placeLink({ file, loc }: Place, { site }: AuditView): Markup {
  return link(loc ?? file, pathText(loc ?? file, site))
}
