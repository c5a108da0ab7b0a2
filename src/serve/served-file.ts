import type { Group } from '../config/settings.ts'
import { LIMITS } from '../model/limits.ts'
import { formatNumber } from '../model/text.ts'
import { mayBeOneFile } from '../pipeline/layout.ts'
import { type Body, type Child, frameOf } from '../pipeline/splitter.ts'
import type { Service } from './service.ts'

const ETAG_BYTES = 16

export interface ServedFile {
  readonly bytes: Uint8Array<ArrayBuffer>
  readonly type: string
  readonly etag: string
}

export interface ServedChild {
  readonly name: string
  readonly group: Group
  readonly file: ServedFile
  /** The same entries under the index's name, for a site that may come to this one file. */
  readonly asWholeSite: ServedFile | undefined
  readonly urls: number
  readonly newest: string | undefined
}

export class TextBody implements Body {
  text = ''

  append(text: string): void {
    this.text += text
  }
}

export async function servedChild(service: Service, child: Child<TextBody>, mayBeOnly: boolean): Promise<ServedChild> {
  const { settings } = service
  const { name, group, body, uses, urls, newest } = child
  function framedAs(fileName: string): Promise<ServedFile> {
    const { start, end } = frameOf(settings, group, fileName, uses)
    return fileOf(fileName, start + body.text + end)
  }
  const file = await framedAs(name)
  warnIfLarge(service, name, file, group)
  const asWholeSite = mayBeOnly && mayBeOneFile(settings) ? await framedAs(settings.index) : undefined
  return { name, group, file, asWholeSite, urls, newest }
}

export async function fileOf(name: string, text: string): Promise<ServedFile> {
  const isPacked = name.endsWith('.gz')
  const bytes = isPacked ? await gzip(text) : new TextEncoder().encode(text)
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes), 0, ETAG_BYTES)
  const etag = `"${Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('')}"`
  const plainType = name.endsWith('.txt') ? 'text/plain; charset=utf-8' : 'application/xml; charset=utf-8'
  return { bytes, etag, type: isPacked ? 'application/gzip' : plainType }
}

export function warnIfLarge({ problems }: Service, name: string, { bytes }: ServedFile, group?: Group): void {
  if (bytes.length <= LIMITS.functionReplyBytes) return
  const fix = group ? `Lower urlsPerFile for ${group.label}, or set gzip.` : 'Raise urlsPerFile.'
  const size = `${name} has ${formatNumber(bytes.length)} bytes`
  problems.warn('reply-large', `${size}, and some hosts refuse a function's reply over 4.5 MB. ${fix}`, group)
}

async function gzip(text: string): Promise<Uint8Array<ArrayBuffer>> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'))
  return new Uint8Array(await new Response(packed).arrayBuffer())
}
