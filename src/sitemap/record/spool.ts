import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf, UsageError } from '../../model/errors.ts'

export const MOST_BYTES_OF_CHARACTER = 3
const BATCH_CHARACTERS = 30_000
const CHARACTERS_BESIDE_TEXT = 40

export interface Extent {
  readonly start: number
  readonly length: number
}

/** Text that has to wait on disk. The file loses its name at once, so nobody can read it and no crash leaves it behind. */
export class Spool {
  private handle: number | undefined
  private size = 0
  /** One buffer serves again and again, since a new one for each text doubles the cost of encoding. */
  private scratch = Buffer.alloc(0)

  constructor(private readonly folder = tmpdir()) {}

  append(text: string): Extent {
    const room = this.roomFor(text.length * MOST_BYTES_OF_CHARACTER)
    const bytes = room.subarray(0, room.write(text))
    const extent = { start: this.size, length: bytes.length }
    this.use((handle) => writeFileSync(handle, bytes))
    this.size += extent.length
    return extent
  }

  readInto(target: Buffer, offset: number, { start, length }: Extent): void {
    this.use((handle) => {
      if (readSync(handle, target, offset, length, start) !== length) throw new Error('the file was cut short')
    })
  }

  readText(extent: Extent): string {
    const bytes = this.roomFor(extent.length)
    this.readInto(bytes, 0, extent)
    return bytes.toString('utf8', 0, extent.length)
  }

  close(): void {
    if (this.handle !== undefined) closeSync(this.handle)
    this.handle = undefined
  }

  private roomFor(length: number): Buffer {
    if (this.scratch.length < length) this.scratch = Buffer.allocUnsafe(length)
    return this.scratch
  }

  private use(operation: (handle: number) => void): void {
    try {
      if (this.handle === undefined) {
        const path = join(this.folder, `.mapwright-${randomUUID()}`)
        this.handle = openSync(path, 'ax+', 0o600)
        unlinkSync(path)
      }
      operation(this.handle)
    } catch (cause) {
      throw temporaryFileError(cause, this.folder)
    }
  }
}

export function temporaryFileError(cause: unknown, folder = tmpdir()): UsageError {
  const variable = process.platform === 'win32' ? 'TEMP' : 'TMPDIR'
  const elsewhere = folder === tmpdir() ? `, or set ${variable} to another folder` : ''
  const problem = `Cannot keep a temporary file in ${folder}: ${messageOf(cause)}.`
  return new UsageError(`${problem} Free some space${elsewhere}.`, { code: 'cannot-write', cause })
}

/** A list that is only added to and read in order. All but its last few items are kept on disk, as JSON. */
export class SpooledList<Item> {
  private readonly spool = new Spool()
  private readonly extents: Extent[] = []
  private latest: Item[] = []
  private characters = 0

  /** `characters` is about how much text the item holds. */
  add(item: Item, characters: number): void {
    this.latest.push(item)
    this.characters += characters + CHARACTERS_BESIDE_TEXT
    if (this.characters < BATCH_CHARACTERS) return
    this.extents.push(this.spool.append(JSON.stringify(this.latest)))
    this.latest = []
    this.characters = 0
  }

  /** May be read again and again. */
  *batches(): Generator<Item[]> {
    for (const extent of this.extents) yield JSON.parse(this.spool.readText(extent))
    if (this.latest.length > 0) yield this.latest
  }

  close(): void {
    this.spool.close()
  }
}
