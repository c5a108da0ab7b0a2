import { pageKeyOf } from '../../formats/html/links.ts'
import { DataError } from '../../model/errors.ts'
import { countOf } from '../../model/text.ts'

/** Tells a build whose canonicals are wrong throughout from one that has a few copies of other pages. */
export class CanonicalTally {
  private listedPages = 0
  private namingThemselves = 0
  private namingHome = 0
  /** How many pages name their own path under another root, by that root. */
  private readonly otherRoots = new Map<string, number>()
  private readonly root: string

  constructor(root: string) {
    this.root = root
  }

  listed(hasCanonical: boolean): void {
    this.listedPages++
    if (hasCanonical) this.namingThemselves++
  }

  /** `path` is the page's own, under the root. */
  leftOut(path: string, canonical: string): void {
    const [own, named] = [pageKeyOf(path), pageKeyOf(canonical)]
    if (named === pageKeyOf(this.root)) this.namingHome++
    else if (named.endsWith(own)) {
      const root = `${named.slice(0, named.length - own.length)}/`
      this.otherRoots.set(root, (this.otherRoots.get(root) ?? 0) + 1)
    }
  }

  /** Throws where going on would publish a sitemap without most of the site. */
  check(note: (message: string) => void): void {
    if (this.namingHome > Math.max(this.listedPages, 1)) {
      note(
        `${countOf(this.namingHome, 'page')} name the home page as their canonical, so they were left out. ` +
          'If a shared layout sets it, give each page its own.',
      )
    }
    const [root, count] = [...this.otherRoots].sort((first, second) => second[1] - first[1])[0] ?? []
    if (root === undefined || count === undefined) return
    const cause = `The canonical links of ${countOf(count, 'page')} are under ${root}, but the pages are listed under ${this.root}`
    if (this.namingThemselves === 0 && count > this.listedPages) {
      throw new DataError(
        `${cause}. Set the site to the address that the build was made for, or build it again for this one.`,
      )
    }
    // Copies of a folder of the site, such as an old version's pages, are meant to be left out.
    if (!root.startsWith(this.root) || root.endsWith('//')) note(`${cause}. They were left out.`)
  }
}
