import { accessSync, constants, existsSync, renameSync, rmSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { finished } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { messageOf, UsageError } from '../../model/errors.ts'
import { isFile, isSameFile, upwardFrom, withInfix } from '../../model/paths.ts'
import { isHeld, PendingFile } from '../../model/replace-file.ts'
import { MOST_BYTES_OF_CHARACTER } from './spool.ts'

// Rows are so alike that the fastest level is nearly as small.
const GZIP_LEVEL = 1
const BLOCK_BYTES = 512 * 1024

/** A file that the user named for a result. It is written whole or left untouched, and gzipped if its name says so. */
export class OutputFile {
  /** Refuses a path that cannot be written, so make it before the work starts. Nothing is created yet. */
  constructor(readonly path: string) {
    try {
      if (path.trim() === '') throw new Error('the name is empty')
      const nearest = upwardFrom(path).find(existsSync)
      if (nearest === undefined) throw new Error('there is no such drive')
      const isItself = nearest === resolve(path)
      const stats = statSync(nearest)
      if (isItself ? stats.isDirectory() : /[/\\]$/.test(path)) throw new Error('it is a folder')
      if (!isItself && !stats.isDirectory()) throw new Error(`${nearest} is not a folder`)
      accessSync(nearest, constants.W_OK)
    } catch (error) {
      throw this.failure(error, 'Choose another path.')
    }
  }

  /** Refuses to take the place of a file that the job reads. */
  refuseReplacing(inputs: readonly (string | undefined)[]): void {
    if (!existsSync(this.path)) return
    if (inputs.some((input) => input !== undefined && isSameFile(input, this.path))) {
      throw new UsageError(`The result would overwrite ${this.path}, which is an input. Choose another name for it.`)
    }
  }

  async write(texts: Iterable<string>): Promise<void> {
    try {
      const blocks = blocksOf(texts)
      const pending = PendingFile.beside(this.path)
      try {
        await writeFile(pending.path, /\.gz$/i.test(this.path) ? gzipped(blocks) : blocks)
        await pending.commit()
      } catch (error) {
        throw isHeld(error) ? this.keepBeside(pending, error) : error
      } finally {
        pending.discard()
      }
    } catch (error) {
      // An abort, or whatever else `texts` threw, is no failure of this file.
      throw error instanceof Error && 'syscall' in error ? this.failure(error, 'The file is as it was.') : error
    }
  }

  /** The job may have taken hours, so its result takes the first free name, such as `urls-2.csv`. */
  private keepBeside(pending: PendingFile, cause: unknown): UsageError {
    const nameOf = (number: number): string =>
      join(dirname(this.path), basename(this.path).replace(/(?<=.)(?=\.|$)/, `-${number}`))
    let number = 2
    while (existsSync(nameOf(number))) number++
    renameSync(pending.path, nameOf(number))
    return new UsageError(
      `Cannot replace ${this.path}, so the new result is in ${nameOf(number)}. If ${this.path} is open in another program, such as Excel, close it.`,
      { code: 'cannot-write', cause },
    )
  }

  private failure(cause: unknown, advice: string): UsageError {
    const problem = `Cannot write to ${this.path || 'a file'}: ${messageOf(cause)}. ${advice}`
    return new UsageError(problem, { code: 'cannot-write', cause })
  }
}

/** Where the result of a stopped job goes, so that it replaces no whole one. A pipe or a device holds none. */
export function partialPathOf(path: string): string {
  const isStream = /^\/dev\/(?:std|fd\/)/.test(path) || (existsSync(path) && !isFile(path))
  return isStream ? path : withInfix(path, 'partial')
}

/** A whole result makes that of a stopped job stale. A file that the user has `named` for this job stays. */
export function removePartial(path: string, named: readonly unknown[]): void {
  const partial = partialPathOf(path)
  if (!isFile(partial) || named.some((other) => typeof other === 'string' && isSameFile(other, partial))) return
  try {
    rmSync(partial)
  } catch {
    // A viewer may have it open, and it does no harm.
  }
}

/** Few large writes cost less. The blocks share one buffer, so each must be written before the next is asked for. */
function* blocksOf(texts: Iterable<string>): Generator<Buffer | string> {
  const block = Buffer.allocUnsafe(BLOCK_BYTES)
  let length = 0
  for (const text of texts) {
    const most = text.length * MOST_BYTES_OF_CHARACTER
    if (length + most > BLOCK_BYTES) {
      yield block.subarray(0, length)
      length = 0
    }
    if (most > BLOCK_BYTES) yield text
    else length += block.write(text, length)
  }
  yield block.subarray(0, length)
}

async function* gzipped(blocks: Iterable<Buffer | string>): AsyncGenerator<Buffer> {
  const gzip = createGzip({ level: GZIP_LEVEL, chunkSize: BLOCK_BYTES })
  const ready: Buffer[] = []
  gzip.on('data', (bytes) => ready.push(bytes))
  for (const block of blocks) {
    await new Promise((taken) => gzip.write(block, taken))
    yield* ready.splice(0)
  }
  await finished(gzip.end())
  yield* ready
}
