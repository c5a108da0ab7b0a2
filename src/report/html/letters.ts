import { decodePath } from '../../model/url-encoding.ts'

const UNSEEN = /[\p{C}\p{Z}]/u
const ENCODED_LETTERS = /(?:%[89a-f][0-9a-f])+/gi
const ENCODED_LABEL = /(?<![\w/-](?<!\/\/))xn--([a-z\d-]{1,59})(?![\w-])/gi

/**
 * A URL, or a text with URLs, with hosts and paths in the letters of their own alphabet. What is encoded of ASCII
 * stays so, since that may be the fault.
 */
export function inLetters(text: string): string {
  return withHostsInLetters(text).replace(/\S+/g, (word) =>
    word.includes('/') ? word.replace(ENCODED_LETTERS, (run) => ifSeen(decodePath(run)) ?? run) : word,
  )
}

export function withHostsInLetters(text: string): string {
  if (!text.includes('xn--')) return text
  return text.replace(ENCODED_LABEL, (label, code: string) => ifSeen(fromPunycode(code.toLowerCase())) ?? label)
}

function ifSeen(letters: string | undefined): string | undefined {
  return letters && !UNSEEN.test(letters) ? letters : undefined
}

/** As in RFC 3492, whose names these are. Browsers have no decoder. Undefined unless it gives letters beyond ASCII. */
function fromPunycode(code: string): string | undefined {
  const dash = code.lastIndexOf('-')
  const output = [...code.slice(0, Math.max(0, dash))]
  let [n, i, bias, oldI, w, k] = [128, 0, 72, 0, 1, 36]
  for (const character of code.slice(dash + 1)) {
    const digit = (Number.parseInt(character, 36) + 26) % 36
    const t = Math.min(Math.max(k - bias, 1), 26)
    i += digit * w
    w *= 36 - t
    k += 36
    if (digit >= t) continue
    const length = output.length + 1
    bias = adapted(i - oldI, length, oldI === 0)
    n += Math.floor(i / length)
    if (n > 0x10ffff) return undefined
    output.splice(i % length, 0, String.fromCodePoint(n))
    i = oldI = (i % length) + 1
    w = 1
    k = 36
  }
  return n > 128 && w === 1 ? output.join('') : undefined
}

function adapted(change: number, length: number, isFirst: boolean): number {
  let delta = Math.floor(change / (isFirst ? 700 : 2))
  delta += Math.floor(delta / length)
  let k = 0
  for (; delta > 455; k += 36) delta = Math.floor(delta / 35)
  return k + Math.floor((36 * delta) / (delta + 38))
}
