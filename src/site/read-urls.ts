import type { Entry } from '../model/entry.ts'
import { pulled } from '../model/pulled.ts'
import { countOf } from '../model/text.ts'
import { listTree, unreadError } from './list-tree.ts'
import { openTarget, type TargetOptions } from './open-target.ts'

/** An entry as it is written, valid or not, and where it stands. */
export interface ListedUrl extends Entry {
  /** The URL of the sitemap that lists it. */
  file: string
  line: number
}

export interface ReadUrlsOptions extends TargetOptions {
  /** Hears what is worth knowing and is no failure, such as where the site was taken from. */
  readonly onNote?: (note: string) => void
}

/**
 * Every page entry of a site URL, a sitemap URL, a folder or a file, in order.
 * When a file could not be read whole, it gives all the others and then throws.
 */
export async function* readUrls(target: string | URL, options?: ReadUrlsOptions): AsyncGenerator<ListedUrl> {
  for await (const batch of readUrlBatches(target, options)) yield* batch
}

export function readUrlBatches(given: string | URL, options: ReadUrlsOptions = {}): AsyncGenerator<ListedUrl[]> {
  return pulled(async (give) => {
    const target = await openTarget(given, options)
    for (const note of target.notes) options.onNote?.(note)
    const batch: ListedUrl[] = []
    async function flush(): Promise<void> {
      options.signal?.throwIfAborted()
      if (batch.length > 0) await give(batch.splice(0))
    }
    const { unread, notes } = await listTree(target, ({ url: file }) => ({
      entry: (entry, line) => batch.push(Object.assign(entry, { file, line })),
      ready: flush,
    }))
    await flush()
    for (const note of notes) options.onNote?.(note)
    if (unread.length === 0) return
    throw unreadError(
      `The list may lack URLs, because ${countOf(unread.length, 'file')} could not be read whole:`,
      unread,
    )
  })
}
