import { createReadStream } from 'node:fs'
import { DataError } from '../model/errors.ts'
import { pulled } from '../model/pulled.ts'
import { type Batch, defineSource, type Source } from '../model/source.ts'
import { ChildFiles } from './sitemaps/child-files.ts'
import { SitemapInput } from './sitemaps/sitemap-input.ts'

/**
 * The entries of an existing sitemap, or of an index whose children lie beside it, with their extensions.
 * Faults that lose nothing are mended and noted; any that might lose a URL fails the run.
 */
export function fromSitemap(path: string): Source {
  return defineSource((context) =>
    pulled<Batch>(async (give) => {
      const children = await ChildFiles.beside(path, context.site)
      const input = new SitemapInput(context, give)
      async function readTree(file: string, depth: number): Promise<void> {
        for (const child of await input.read(createReadStream(file), file)) {
          const childFile = await children.find(child, depth)
          if (childFile !== undefined) await readTree(childFile, depth + 1)
        }
      }
      await readTree(path, 0)
      input.noteRepairs()
    }),
  )
}

/** One sitemap from a stream such as stdin. `name` stands for it in messages. */
export function fromSitemapStream(bytes: AsyncIterable<Uint8Array>, name: string): Source {
  return defineSource((context) =>
    pulled<Batch>(async (give) => {
      const input = new SitemapInput(context, give)
      if ((await input.read(bytes, name)).length > 0) {
        throw new DataError(`${name} is an index, whose children cannot be found from a stream. Give the index's path.`)
      }
      input.noteRepairs()
    }),
  )
}
