import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Settings } from '../config/settings.ts'
import { parseRobots, type Robots } from '../formats/robots.ts'
import { parseUrl } from '../model/url.ts'
import type { Exclusion } from '../pipeline/exclusions.ts'
import { unlessAbsent } from './disk/disk-error.ts'

export const ROBOTS_NAME = 'robots.txt'

/** The output folder's robots.txt: what it keeps out of the sitemap, and the lines it still needs. */
export class RobotsFile {
  readonly exclusion: Exclusion | undefined
  private readonly settings: Settings
  private readonly note: (message: string) => void

  constructor(settings: Settings, note: (message: string) => void) {
    this.settings = settings
    this.note = note
    const robots = this.read()?.robots
    if (robots?.blocksWholeSite) {
      note('robots.txt blocks the whole site, as on a preview, so it excluded nothing. Do not deploy it to production.')
    } else if (robots?.hasRules) {
      this.exclusion = (href) => (robots.isAllowed(href) ? undefined : 'robots')
    }
  }

  /** The new content, with every old byte kept. Undefined when the file is to stay as it is. */
  withSitemaps(urls: readonly string[], childUrls: readonly string[]): Buffer | undefined {
    // Read again, since a build may have changed it while the sources ran.
    const { bytes, robots } = this.read() ?? {}
    const blocked = robots?.blocksWholeSite
      ? undefined
      : [...urls, ...childUrls].find((url) => robots?.isAllowed(url) === false)
    if (blocked) this.note(`robots.txt disallows ${blocked}, so crawlers will not read it. Add an Allow line for it.`)
    const named = new Set(robots?.sitemaps.map(({ url }) => parseUrl(url)?.href))
    const lines = urls.filter((url) => !named.has(url)).map((url) => `Sitemap: ${url}`)
    if (lines.length === 0) return undefined
    const obstacle = this.obstacle(bytes)
    if (obstacle === undefined) return appended(bytes ?? Buffer.from('User-agent: *\nAllow: /\n\n'), lines)
    for (const line of lines) this.note(`${obstacle}: ${line}`)
    return undefined
  }

  /** Why the lines are the user's to add. */
  private obstacle(bytes: Buffer | undefined): string | undefined {
    const { out, site, robots: mayCreate } = this.settings
    if (site.basePath !== '/') return `Crawlers read robots.txt only at ${site.origin}/${ROBOTS_NAME}, so add there`
    if (bytes?.includes(0)) return 'robots.txt is not UTF-8, so crawlers cannot read it. Save it as UTF-8, and add'
    // A new file would cut the link, and the one it leads to may serve other sites.
    if (out && lstatSync(join(out, ROBOTS_NAME), { throwIfNoEntry: false })?.isSymbolicLink()) {
      return 'robots.txt is a symbolic link, so it was left alone. In the file that it leads to, add'
    }
    if (bytes || mayCreate) return undefined
    return 'The output folder has no robots.txt; --robots creates one. If yours is made elsewhere, add'
  }

  /** Under a base path the folder's file is not the site's robots.txt, so it is left alone. */
  private read(): { bytes: Buffer; robots: Robots } | undefined {
    const { out, site } = this.settings
    const bytes = out && site.basePath === '/' ? unlessAbsent(() => readFileSync(join(out, ROBOTS_NAME))) : undefined
    return bytes && { bytes, robots: parseRobots(new TextDecoder().decode(bytes), site.origin) }
  }
}

function appended(bytes: Buffer, lines: readonly string[]): Buffer {
  const text = bytes.toString('latin1')
  const lineEnd = /\r\n|\n|\r/.exec(text)?.[0] ?? '\n'
  const start = text === '' || /[\r\n]$/.test(text) ? '' : lineEnd
  return Buffer.concat([bytes, Buffer.from(start + lines.join(lineEnd) + lineEnd)])
}
