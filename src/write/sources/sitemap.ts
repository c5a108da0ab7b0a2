import { dirname } from 'node:path'
import { batchSource } from '../../model/batch-source.ts'
import type { Entry } from '../../model/entry.ts'
import { DataError, UsageError } from '../../model/errors.ts'
import type { Batch, Source, SourceContext } from '../../model/source.ts'
import { pulled } from '../../model/streams.ts'
import { countOf, detached, quote } from '../../model/text.ts'
import { openSavedTree, type SavedTree } from '../../site/targets/saved-tree.ts'
import { type Fault, faultText, mayLoseUrls } from '../../sitemap/formats/read/faults.ts'
import { nodeGunzip } from '../../sitemap/formats/read/node-gunzip.ts'
import { emptyReply } from '../../sitemap/tree/reply.ts'
import { type TreeFile, walkTree } from '../../sitemap/tree/walk.ts'

/** The faults that writing the entries again will mend, by what that does. */
type Repairs = Map<string, { count: number; first: string }>

/**
 * The entries of an existing sitemap, or of an index whose children lie beside it, with their extensions.
 * Faults that lose nothing are mended and noted; any that might lose a URL fails the run.
 *
 * @example
 * await generate({ site: 'https://example.com', out: 'public', source: fromSitemap('old/sitemap.xml') })
 */
export function fromSitemap(path: string): Source {
  return batchSource(
    (context) => pulled<Batch>(async (give) => readTree(await openSavedTree(path, context.site), context, give)),
    [path],
  )
}

/** One sitemap from a stream such as stdin. `name` stands for it in messages. */
export function fromSitemapStream(body: AsyncIterable<Uint8Array>, name: string): Source {
  function get(): never {
    throw new DataError(`${name} is an index, whose children cannot be found from a stream. Give the index's path.`)
  }
  return batchSource((context) => {
    const root = { ...emptyReply(context.site.url, 200), body, path: name }
    return pulled<Batch>((give) => readTree({ root, get }, context, give))
  })
}

async function readTree(
  { root, get }: SavedTree,
  context: SourceContext,
  give: (batch: Batch) => Promise<void>,
): Promise<void> {
  const repairs: Repairs = new Map()
  const listings = new Map<TreeFile, string>()
  const access = { get, gunzip: nodeGunzip, encoding: context.encoding }
  for await (const { file: treeFile, reply, read } of walkTree(access, [{ url: root.url, reply: root }])) {
    const file = reply.path
    if (file === undefined) {
      throw new DataError(
        `${listings.get(treeFile)} is not in the folder ${quote(dirname(root.path ?? ''))}, so its URLs would be lost. Save it there, or remove it from the index.`,
      )
    }
    const items: Entry[] = []
    const positions: number[] = []
    const ready = async (): Promise<void> => {
      context.signal.throwIfAborted()
      if (items.length > 0) await give(batchOf(file, items.splice(0), positions.splice(0)))
    }
    const { failure, loss } = await read({
      entry(entry, line, column) {
        items.push(entry)
        positions.push(line, column)
      },
      child({ loc }, line, _column, child) {
        if (child) listings.set(child, detached(`${file}:${line}: the child ${quote(loc)}`))
      },
      fault: (fault) => mend(fault, file, repairs),
      ready,
    })
    if (failure) throw new UsageError(`Cannot read ${file}: ${failure.message}.`, { code: 'cannot-read' })
    if (loss) throw new DataError(`${file} ${loss}. Fix it, or check how it was saved.`)
    await ready()
  }
  for (const [what, { count, first }] of repairs)
    context.advise(`${what} in ${countOf(count, 'place')}. First: ${first}.`)
}

/** Throws at once for a fault that cannot be mended, so that the rest of the file is not read in vain. */
function mend(fault: Fault, file: string, repairs: Repairs): void {
  const described = `${file}:${fault.line}:${fault.column}: ${faultText(fault)}`
  if (fault.type === 'not-utf8' && mayLoseUrls(fault)) {
    const hints = [{ option: 'encoding', value: 'windows-1252', purpose: 'read it in an older encoding' }]
    throw new DataError(`${described}. Save it as UTF-8.`, { hints })
  }
  if (mayLoseUrls(fault)) {
    throw new DataError(`${described}. Reading on might lose URLs, so fix that place or get a whole copy of the file.`)
  }
  const what = repairOf(fault)
  const tally = repairs.get(what) ?? { count: 0, first: detached(described) }
  tally.count++
  repairs.set(what, tally)
}

function repairOf(fault: Fault): string {
  if (fault.type === 'unknown-element' || fault.type === 'repeated-element') {
    return 'Left out what the schema does not allow'
  }
  if (fault.type === 'malformed') return 'Mended malformed XML'
  if (fault.type === 'wrong-namespace') return 'Corrected the namespace'
  if (fault.type === 'element-order') return "Put elements in the schema's order"
  return fault.type === 'not-utf8' ? 'Converted to UTF-8' : 'Removed leading blanks'
}

function batchOf(file: string, items: Entry[], positions: number[]): Batch {
  return { items, placeOf: (index) => ({ file, line: positions[2 * index], column: positions[2 * index + 1] }) }
}
