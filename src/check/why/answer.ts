import { countOf } from '../../model/text.ts'
import type { Look } from './look.ts'
import type { NearListing, UrlChange, WhyReport } from './report.ts'

type Answer = Pick<WhyReport, 'answer' | 'fix'>

/** The verdict in plain words, with the one thing to do first. `faults` has the worst first. */
export function answerOf(
  url: string,
  look: Look,
  nearest: readonly NearListing[],
  history: readonly UrlChange[] = [],
): Answer {
  const { answer, fix } = todaysAnswer(url, look, nearest)
  return { answer: [answer, sinceSentence(look, history)].filter(Boolean).join(' '), fix }
}

/** When a project first saw the trouble that the URL is still in. */
function sinceSentence({ verdict, faults }: Look, history: readonly UrlChange[]): string | undefined {
  const dayOf = ({ at }: UrlChange): string => at.slice(0, 10)
  if (verdict === 'unlisted') {
    const last = history.findLast(({ change }) => change === 'delisted' || change === 'listed')
    if (last?.change === 'listed') return "The project's latest check found it listed."
    return last && `The audit of ${dayOf(last)} was the first to miss it in the sitemaps.`
  }
  const rule = faults.find(({ effect }) => effect !== 'none')?.rule
  if (rule === undefined || history.length === 0) return undefined
  const first = history[history.findLastIndex(({ rules }) => !rules.includes(rule)) + 1]
  return first ? `The audit of ${dayOf(first)} first saw this.` : 'The project does not know of this yet.'
}

function todaysAnswer(url: string, look: Look, nearest: readonly NearListing[]): Answer {
  const { verdict, faults, page } = look
  if (verdict === 'unlisted') return unlistedAnswer(url, look, nearest[0])
  const first = faults.find(({ severity, effect }) => severity !== 'info' || effect !== 'none')
  const fix = first?.fix
  if (verdict === 'dropped') return { answer: `It is listed, but crawlers drop it (${first?.rule}).`, fix }
  if (verdict === 'at-risk') return { answer: `It is listed, but at risk (${first?.rule}).`, fix }
  const listed = first
    ? `It is listed, with a fault that does not drop it (${first.rule}).`
    : 'It is listed with no fault.'
  if (page.notAPage) return { answer: `${listed} But it is no page for search (${page.notAPage}).`, fix }
  if (verdict === 'unchecked')
    return { answer: `${listed} Its page was not ${page.notChecked ? 'checked' : 'confirmed'}.`, fix }
  const index = look.evidence?.indexed
    ? 'Google has indexed it.'
    : "Whether to index it is each search engine's own choice."
  return { answer: `${listed} Its page has no problems. ${index}`, fix }
}

function unlistedAnswer(url: string, look: Look, near: NearListing | undefined): Answer {
  const { searched, faults, robots, page, pageFaults } = look
  const unread = `It may be in ${countOf(searched.unreadFiles, 'file')} that could not be read whole.`
  const isSpelling = near !== undefined && !near.differs.some((difference) => /character|folder/.test(difference))
  const opening = searched.files === 0 ? 'No sitemap could be read.' : 'It is not listed.'
  const say = (sentence: string, fix: string | undefined): Answer => ({
    answer: [opening, sentence, searched.files > 0 && searched.unreadFiles > 0 && unread].filter(Boolean).join(' '),
    fix,
  })

  if (look.isExcluded) return say("The config's `exclude` leaves it out.", 'If it belongs in search, change `exclude`.')
  if (robots?.allowed === false) {
    return say(
      'robots.txt keeps Googlebot from it.',
      `If it belongs in search, change line ${robots.line} of robots.txt, and list it.`,
    )
  }
  if (page.status !== undefined && page.status >= 400 && !page.notChecked) {
    const fix = near
      ? `Did you mean ${near.loc}? If not, restore the page, and list it.`
      : 'Check the URL. If it is right, restore the page, and list it.'
    return say(`${page.finalUrl ? 'It redirects to a page that' : 'Its page'} answers ${page.status}.`, fix)
  }
  const elsewhere = page.finalUrl ?? (page.canonical === url || page.noindex ? undefined : page.canonical)
  if (elsewhere !== undefined) {
    const isListed = look.isListed(elsewhere)
    const leads = `${page.finalUrl ? 'It redirects to' : 'Its canonical is'} ${elsewhere}, which is ${isListed ? '' : 'not '}listed.`
    return say(leads, `Run \`why\` on that URL${isListed ? '' : ', and list it'}.`)
  }
  if (page.notAPage) return say(`Rightly so: it is no page for search (${page.notAPage}).`, undefined)
  if (page.noindex) return say('Its page says noindex.', 'If it belongs in search, remove the noindex, and list it.')
  if (isSpelling) {
    const fix = near.loc.startsWith('/')
      ? `List this URL in place of ${near.loc}. Crawlers ignore a path with no host.`
      : `Ask about ${near.loc}. Only if this spelling is the right one, list it in place of that one.`
    return say('Another spelling of it is.', fix)
  }
  const harm = pageFaults.find(({ effect }) => effect !== 'none')
  if (harm) return say(`Its page has a fault (${harm.rule}).`, 'If it belongs in search, repair the page, and list it.')
  if (page.notChecked && near) return say('', `Did you mean ${near.loc}? If not, add it to the sitemap.`)
  if (page.notChecked) return say('', faults[0]?.fix ?? 'If the page exists, add it to the sitemap.')
  return say(
    'Its page has no problems, but crawlers can find it only through links.',
    faults[0]?.fix ?? 'Add it to the sitemap.',
  )
}
