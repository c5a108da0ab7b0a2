import { type Unzipped, unzipSync, zipSync } from 'fflate'
import type { DataError } from '../../../model/errors.ts'
import { LIST_LIMITS, type List, listError } from '../list.ts'

/** A workbook's XML parts by name. No part can unpack to more than the size that the archive declares. */
export async function unpack(list: List): Promise<Unzipped> {
  const chunks: Uint8Array[] = []
  let packed = 0
  for await (const chunk of list.bytes) {
    packed += chunk.length
    if (packed > LIST_LIMITS.workbookBytes) throw overLimit(list, mebibytes(LIST_LIMITS.workbookBytes))
    chunks.push(chunk)
  }
  let unpacked = 0
  return unzipSync(Buffer.concat(chunks), {
    filter({ name, size, originalSize }) {
      if (!/\.(?:xml|rels)$/i.test(name)) return false
      unpacked += Math.max(size, originalSize)
      if (unpacked <= LIST_LIMITS.workbookUnpackedBytes) return true
      throw overLimit(list, `${mebibytes(LIST_LIMITS.workbookUnpackedBytes)} unpacked`)
    },
  })
}

/** The workbook library has no limits of its own, so it is given only what has passed ours. */
export function repack(parts: Unzipped): Buffer {
  const bytes = zipSync(parts, { level: 0 })
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
}

export function overLimit(list: List, limit: string): DataError {
  return listError(list, undefined, `This workbook is over the limit of ${limit}. Save it as CSV, which has no limit.`)
}

function mebibytes(bytes: number): string {
  return `${bytes / 1024 / 1024} MiB`
}
