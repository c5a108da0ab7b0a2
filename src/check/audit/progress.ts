export interface AuditProgress {
  files: number
  urls: number
  pages: number
  /** 0 until the sitemaps are read. */
  pagesToCheck: number
  /** The URLs that a crawl has asked for. */
  crawled?: number
  /** The URLs that URL Inspection has answered for. */
  inspected?: number
  /** The server has refused requests, so they now go out more slowly. */
  isSlowed: boolean
  /** For the listed pages, at their latest pace. Absent in their first seconds. */
  secondsLeft?: number
}

// A resumed audit starts with stored pages, and a server may slow down, so only the latest pace counts.
const PACE_SECONDS = { least: 3, most: 30 }

/** Counts work done, and throws once the audit is aborted. */
export type Advance = (done: Partial<AuditProgress>) => void

export function trackProgress(signal?: AbortSignal, onProgress?: (progress: AuditProgress) => void): Advance {
  const estimate = timeLeft()
  const progress: AuditProgress = { files: 0, urls: 0, pages: 0, pagesToCheck: 0, isSlowed: false }
  return ({ files = 0, urls = 0, pages = 0, ...state }) => {
    signal?.throwIfAborted()
    progress.files += files
    progress.urls += urls
    progress.pages += pages
    Object.assign(progress, state)
    if (pages > 0 && onProgress) progress.secondsLeft = estimate(progress)
    onProgress?.({ ...progress })
  }
}

/** Looks at the count of pages once a second. */
function timeLeft(): (progress: AuditProgress) => number | undefined {
  const marks: { second: number; pages: number }[] = []
  return ({ pages, pagesToCheck }) => {
    const second = performance.now() / 1000
    if (second - (marks.at(-1)?.second ?? Number.NEGATIVE_INFINITY) >= 1) marks.push({ second, pages })
    if (marks.length > PACE_SECONDS.most) marks.shift()
    // The first second may be all stored pages.
    const from = marks[1]
    if (!from || second - from.second < PACE_SECONDS.least) return undefined
    return Math.round(((pagesToCheck - pages) * (second - from.second)) / (pages - from.pages))
  }
}
