import { UsageError } from '../model/errors.ts'

interface OwnedPath {
  /** Under the base path, starting with a slash. */
  readonly path: string
  /** What in the project answers there, such as a file's name. */
  readonly owner: string
}

/** A route and a sitemap at one path either fail the framework's build, or one hides the other. */
export function refuseCollisions(paths: readonly OwnedPath[], mayWrite: (name: string) => boolean): void {
  const colliding = paths.filter(({ path }) => mayWrite(path.slice(1)))
  if (colliding.length === 0) return
  const lines = colliding.map(({ path, owner }) => `${owner} collides with ${path}, which Mapwright may write.`)
  throw new UsageError(`${lines.join('\n')}\nRemove it, and move what it holds into the config or a static robots.txt.`)
}
