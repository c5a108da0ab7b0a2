import { type ApiReply, serverWords } from '../api.ts'

const MEANINGS: Record<number, string> = {
  200: 'Taken.',
  202: 'Taken; the engine has yet to check the key.',
  400: 'Refused as malformed. Check --endpoint and the URLs.',
  403: 'The key was refused. The file is live from here, so check that no firewall keeps the engine from it. A new key can take a while to be verified.',
  422: "Refused: the URLs are not on the key's host, or the key has the wrong form. Check --site.",
  429: 'Too many requests. Send fewer URLs, less often, and only those that changed.',
}

/** What a reply of IndexNow means, and what to do about it. */
export function meaningOf({ status, problem, json, retryAfterSeconds }: ApiReply, key: string): string {
  if (status === undefined) return `The call failed: ${problem}. Check the network and --endpoint.`
  const otherwise =
    status >= 500 ? 'The engine failed. Try again later.' : 'IndexNow gives no such reply. Check --endpoint.'
  const wait = retryAfterSeconds > 0 && status >= 400 ? ` It asks for a wait of ${Math.ceil(retryAfterSeconds)} s.` : ''
  return (MEANINGS[status] ?? otherwise) + wait + serverWords((json as { message?: unknown } | null)?.message, key)
}

export function isTaken(status: number | null): boolean {
  return status === 200 || status === 202
}

/** The list, the key or the site is at fault, rather than the engine or the way to it. */
export function isRefusal(status: number | null): boolean {
  return status === 400 || status === 403 || status === 422
}
