/// <reference path="./punycode.d.ts" />
import punycode from 'punycode.js'
import { decodePath } from '../../model/url-encoding.ts'

/*! Each HTML report holds code of punycode.js, by Mathias Bynens, under the MIT licence. */

const UNSEEN = /[\p{C}\p{Z}]/u
const ENCODED_LETTERS = /(?:%[89a-f][0-9a-f])+/gi
const ENCODED_LABEL = /(?<![\w/-](?<!\/\/))xn--([a-z\d-]{1,59})(?![\w-])/gi

/**
 * A URL, or a text with URLs, with hosts and paths in the letters of their own alphabet. What is encoded of ASCII
 * stays so, since that may be the fault. So does a value in quotes, whose spelling is the point.
 */
export function inLetters(text: string): string {
  return text.replace(/\S+/g, (word) => {
    if (word.startsWith('"')) return word
    const named = withHostsInLetters(word)
    return word.includes('/') ? named.replace(ENCODED_LETTERS, (run) => ifSeen(decodePath(run)) ?? run) : named
  })
}

export function withHostsInLetters(text: string): string {
  if (!text.includes('xn--')) return text
  return text.replace(ENCODED_LABEL, (label, code: string) => ifSeen(fromPunycode(code.toLowerCase())) ?? label)
}

function ifSeen(letters: string | undefined): string | undefined {
  return letters && !UNSEEN.test(letters) ? letters : undefined
}

/** Browsers have no decoder. Undefined unless it gives letters beyond ASCII. */
function fromPunycode(code: string): string | undefined {
  try {
    const letters = punycode.decode(code)
    return /[^\0-\x7f]/.test(letters) ? letters : undefined
  } catch {
    return undefined
  }
}
