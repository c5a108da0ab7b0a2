import { outcomeText } from '../../model/delivery.ts'
import type { FetchedPage } from '../../site/page-fetcher.ts'
import { classify, type PageKind, whyUnproven, withoutNoindexHeader } from '../../site/pages/classify.ts'
import { contentKeyOf } from '../../site/pages/judge.ts'
import { endKindOf } from '../../site/pages/redirects.ts'
import type { Target } from '../../site/targets/target.ts'
import type { PageResult } from '../audit/pages/check-pages.ts'

const NO_PAGE: readonly PageKind[] = ['broken', 'error-page', 'home-fallback']

/** What a URL gave. */
export interface Reading extends Pick<PageResult, 'status' | 'redirects' | 'finalUrl' | 'canonical' | 'isLocked'> {
  readonly kind: PageKind
  /** Of where its redirects end. */
  readonly endKind: PageKind
  /** As `answers 404`. */
  readonly answer: string
  readonly isDead: boolean
  /** It has no known fault, yet may be no page for search, as a form that asks for a password is not. */
  readonly isDoubtful: boolean
  readonly ownHash?: string
  /** For a page that may be the copy of another. */
  readonly contentKey?: string
  /** It is one of a trap's empty pages. */
  readonly isFiller?: boolean
}

export function readingOf(
  { page, chain }: FetchedPage,
  { isPreview, folder }: Target,
  trustsAbsence: boolean,
): Reading {
  const { status } = chain?.end ?? page
  const hasNoFile = folder !== undefined && status === 404
  // A preview's host sends a noindex header with every page.
  const kind = hasNoFile && !trustsAbsence ? 'unanswered' : classify(isPreview ? withoutNoindexHeader(page) : page)
  const endKind = kind === 'unanswered' ? kind : endKindOf(kind, chain)
  const { url, canonical, failure, isLocked } = page
  // The versions for two regions may be alike, and each has its place.
  const isVersion = page.alternates.some(({ href }) => href === url)
  const mayBeCopy = (kind === 'indexable' || kind === 'respelled') && !isVersion && !page.rendering?.doubt
  const finalUrl = chain?.finalUrl
  const isDoubtful = Boolean(page.isEmptyShell || whyUnproven(page))
  const answer =
    failure?.message ??
    (hasNoFile && !chain ? 'has no file in the folder' : answerOf({ status, finalUrl, canonical, endKind, isLocked }))
  return {
    status,
    redirects: chain?.hops,
    finalUrl,
    canonical,
    kind,
    endKind,
    answer,
    isDead: givesNoPage(endKind),
    isDoubtful,
    isLocked,
    ownHash: page.ownHash,
    contentKey: mayBeCopy ? contentKeyOf(page) : undefined,
  }
}

export function givesNoPage(kind: PageKind): boolean {
  return NO_PAGE.includes(kind)
}

const ANSWERS: Partial<Record<PageKind, string>> = {
  indexable: 'gives a page',
  respelled: 'gives a page',
  noindex: 'says noindex',
  'error-page': 'shows the not-found page',
  'home-fallback': 'shows the home page',
  'not-a-page': 'is no page',
  'verification-file': 'is no page',
  'not-html': 'is no HTML page',
}

/** What a URL gave, in words that can follow it. */
export function answerOf({
  status,
  finalUrl,
  canonical,
  endKind,
  isLocked,
}: Pick<Reading, 'status' | 'finalUrl' | 'canonical' | 'endKind' | 'isLocked'>): string {
  if (isLocked && endKind !== 'noindex') return 'asks for a password'
  const end = ANSWERS[endKind] ?? outcomeText({ status })
  if (finalUrl === undefined) return endKind === 'canonical' ? `has the canonical ${canonical}` : end
  const isStillRedirect = status !== undefined && status >= 300 && status < 400
  if (isStillRedirect) return endKind === 'broken' ? 'redirects without end' : `redirects to ${finalUrl}`
  return `redirects to ${finalUrl}, which ${end}`
}

/** It may be indexed, but has nothing of its own to show. */
export function addsNothing({ reading, original }: { reading?: Reading; original?: string }): boolean {
  return Boolean(original || reading?.isFiller || reading?.isLocked)
}
