import { unpacked } from './gunzip.ts'
import { readUnpacked } from './read-unpacked.ts'
import type { ReadOptions, ReadResult, SitemapSink } from './types.ts'

/** Reads a sitemap, an index, a text list or a feed as a stream, packed or not. It throws only what the sink throws. */
export async function readSitemap(
  bytes: AsyncIterable<Uint8Array>,
  sink: SitemapSink,
  options?: ReadOptions,
): Promise<ReadResult> {
  let gzipLayers = 0
  const content = unpacked(bytes, () => gzipLayers++)
  return { ...(await readUnpacked(content, sink, options)), gzipLayers }
}
