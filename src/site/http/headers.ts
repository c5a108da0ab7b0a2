import { validateHeaderName, validateHeaderValue } from 'node:http'
import { UsageError } from '../../model/errors.ts'
import { VERSION } from '../../model/package.ts'
import { decodePath } from '../../model/url-encoding.ts'

type Headers = Record<string, string>

export const USER_AGENT = `Mapwright/${VERSION} (sitemap tool)`

/** What every host is sent. */
export function commonHeaders(userAgent = USER_AGENT): Headers {
  return checked({ 'user-agent': userAgent, accept: '*/*', 'accept-encoding': 'gzip' })
}

/** What the target's origin alone is sent: the user's headers, and any credentials in the target's URL. */
export function privateHeaders({ username, password }: URL, given: Readonly<Headers> = {}): Headers {
  const credentials = Buffer.from(decodePath(`${username}:${password}`)).toString('base64')
  return checked({ ...(username || password ? { authorization: `Basic ${credentials}` } : {}), ...given })
}

function checked(headers: Headers): Headers {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => {
      try {
        validateHeaderName(name)
        validateHeaderValue(name, value)
      } catch {
        // Neither part is shown: a mistyped header may have its secret in either.
        throw new UsageError("A header has a character that HTTP forbids. Write it on one line, as 'Name: value'.")
      }
      return [name.toLowerCase(), value]
    }),
  )
}
