import { decodeBuffer } from 'encoding-sniffer'

/** A page's text, by its byte order mark, its `Content-Type` header or its `<meta charset>`, else as UTF-8. */
export function decodeHtml(bytes: Buffer, contentType = ''): string {
  const transportLayerEncodingLabel = /charset="?([\w-]+)/i.exec(contentType)?.[1]
  return decodeBuffer(bytes, { transportLayerEncodingLabel, defaultEncoding: 'utf-8' })
}
