import { TextDecoder } from 'node:util'
import { type DataError, UsageError } from '../../model/errors.ts'
import { formatNumber, quote } from '../../model/text.ts'
import { LIST_LIMITS, type List, listError } from './list.ts'
import { lengthReaches, peek } from './peek.ts'

const SAMPLE_LENGTH = 65_536
/** Each part becomes a batch: small enough to be freed before the collector has to move it. */
const PART_BYTES = 131_072
const ENCODING_FIX =
  'Save it as UTF-8, or name its encoding: --encoding windows-1252 for a plain CSV from Excel in western languages, or --encoding utf-16le for its "Unicode Text" and what Windows PowerShell writes with >.'

/** Whole lines, without their line ends. */
export interface Lines {
  readonly lines: string[]
  readonly firstLine: number
}

export function decoderFor(list: List, fatal: boolean): TextDecoder {
  const { encoding = 'utf-8' } = list.options
  try {
    return new TextDecoder(encoding, { fatal })
  } catch {
    throw new UsageError(`${quote(encoding)} is not a known encoding. Use a name such as windows-1252 or utf-16le.`)
  }
}

/** The list's text, with `\n` for every line end, and a sample of its start that is the same however it arrives. */
export async function openText(list: List): Promise<{ sample: string; text: AsyncIterable<string> }> {
  const { head, whole } = await peek(textOf(list), lengthReaches(SAMPLE_LENGTH))
  return { sample: head.join('').slice(0, SAMPLE_LENGTH), text: whole }
}

async function* textOf(list: List): AsyncGenerator<string> {
  const decoder = decoderFor(list, true)
  function decode(bytes?: Uint8Array): string {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined })
    } catch {
      throw listError(list, undefined, `This is not ${decoder.encoding.toUpperCase()} text. ${ENCODING_FIX}`)
    }
  }
  let endedInReturn = false
  for await (const bytes of list.bytes) {
    for (let start = 0; start < bytes.length; start += PART_BYTES) {
      const decoded = decode(bytes.subarray(start, start + PART_BYTES))
      if (decoded === '') continue
      const text = endedInReturn && decoded[0] === '\n' ? decoded.slice(1) : decoded
      endedInReturn = decoded.endsWith('\r')
      yield text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text
    }
  }
  yield decode()
}

export async function* linesOf(list: List, text: AsyncIterable<string>): AsyncGenerator<Lines> {
  let unfinished = ''
  let firstLine = 1
  for await (const part of text) {
    const lines = part.split('\n')
    lines[0] = unfinished + lines[0]
    if (lines[0].length > LIST_LIMITS.recordLength) throw tooLong(list, firstLine, 'line')
    unfinished = lines.pop() ?? ''
    const count = lines.length
    if (count > 0) yield { lines, firstLine }
    firstLine += count
  }
  if (unfinished !== '') yield { lines: [unfinished], firstLine }
}

export function tooLong(list: List, line: number, record: string, fix = 'Give one entry a line.'): DataError {
  const limit = formatNumber(LIST_LIMITS.recordLength)
  return listError(list, line, `This ${record} is over the limit of ${limit} characters. ${fix}`)
}
