export interface AuditProgress {
  files: number
  urls: number
  pages: number
  /** 0 until the sitemaps are read. */
  pagesToCheck: number
  /** The URLs that a crawl has asked for. */
  crawled?: number
  /** The URLs that a crawl has found to ask for, so far. */
  toCrawl?: number
  /** The URLs that URL Inspection has answered for. */
  inspected?: number
  /** The server has refused requests, so they now go out more slowly. */
  isSlowed: boolean
  /** For the crawl's URLs so far, or for the listed pages, at the latest pace. Absent in the first seconds of each. */
  secondsLeft?: number
}

/** An audit that takes longer is worth resuming. */
export const LONG_AUDIT_SECONDS = 600

// A resumed audit starts with stored pages, and a server may slow down, so only the latest pace counts.
const PACE_SECONDS = { least: 3, most: 30 }

/** Counts work done, and throws once the audit is aborted. */
export type Advance = (done: Partial<AuditProgress>) => void

export function trackProgress(signal?: AbortSignal, onProgress?: (progress: AuditProgress) => void): Advance {
  const [leftOfCrawl, leftOfPages] = [timeLeft(), timeLeft()]
  const progress: AuditProgress = { files: 0, urls: 0, pages: 0, pagesToCheck: 0, isSlowed: false }
  return ({ files = 0, urls = 0, pages = 0, ...state }) => {
    signal?.throwIfAborted()
    progress.files += files
    progress.urls += urls
    progress.pages += pages
    Object.assign(progress, state)
    if (!onProgress) return
    if (pages > 0) progress.secondsLeft = leftOfPages(progress.pages, progress.pagesToCheck)
    else progress.secondsLeft = state.crawled && state.toCrawl && leftOfCrawl(state.crawled, state.toCrawl)
    onProgress({ ...progress })
  }
}

/** Looks at the count once a second. */
function timeLeft(): (done: number, total: number) => number | undefined {
  const marks: { second: number; done: number }[] = []
  return (done, total) => {
    const second = performance.now() / 1000
    if (second - (marks.at(-1)?.second ?? Number.NEGATIVE_INFINITY) >= 1) marks.push({ second, done })
    if (marks.length > PACE_SECONDS.most) marks.shift()
    // The first second may be all stored pages.
    const from = marks[1]
    if (!from || second - from.second < PACE_SECONDS.least) return undefined
    return Math.round(((total - done) * (second - from.second)) / (done - from.done))
  }
}
