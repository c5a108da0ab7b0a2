import { isMapwrightError, messageOf, UsageError } from '../../model/errors.ts'
import { isSameFile } from '../../model/paths.ts'
import { changeBetween, DIRECTIONS, faultyIn, type HistoryReport, type ProjectHistory } from './report.ts'

/**
 * Gives the finished audits of each project, and changes no file. A project that cannot be read is named in `unread`.
 * It throws only when none can be.
 *
 * @example
 * const { projects } = await history(['shop.db', 'blog.db'])
 * for (const { site, audits } of projects) console.log(site, audits.at(-1)?.changes)
 */
export async function history(projects: string | readonly string[]): Promise<HistoryReport> {
  const paths = [projects].flat()
  if (paths.length === 0 || paths.some((path) => typeof path !== 'string')) {
    throw new UsageError('`history` takes the path of a project, or a list of them.')
  }
  const report: HistoryReport = { version: 1, projects: [], unread: [] }
  const distinct = paths.filter((path, index) => paths.findIndex((other) => isSameFile(other, path)) === index)
  for (const project of distinct) {
    try {
      report.projects.push(await historyOf(project))
    } catch (error) {
      // A damaged file may fail at any query, with words of SQLite's own.
      const message = isMapwrightError(error) ? error.message : messageOf(error)
      const problem = message.includes(project) ? message : `Cannot read the project ${project}: ${message}`
      report.unread.push({ project, problem })
    }
  }
  if (report.projects.length === 0) {
    throw new UsageError(report.unread.map(({ problem }) => problem).join('\n'), { code: 'cannot-read' })
  }
  report.projects.sort(worstFirst)
  return report
}

async function historyOf(path: string): Promise<ProjectHistory> {
  const { readProject } = await import('../project/project.ts')
  const project = readProject(path)
  try {
    return { project: path, site: project.site.url, audits: project.summaries() }
  } finally {
    project.close()
  }
}

/** Shares are compared, so that a small site that is wholly broken comes before a few URLs of a large one. */
function worstFirst(first: ProjectHistory, second: ProjectHistory): number {
  const [one, other] = [standingOf(first), standingOf(second)]
  return one.rank - other.rank || other.lostShare - one.lostShare || other.faultyShare - one.faultyShare
}

function standingOf({ audits }: ProjectHistory): { rank: number; lostShare: number; faultyShare: number } {
  const latest = audits.at(-1)
  const { direction, lostShare } = changeBetween(audits.at(-2), latest)
  const faultyShare = latest ? faultyIn(latest) / Math.max(1, latest.urls.listed) : 0
  return { rank: DIRECTIONS.indexOf(direction), lostShare, faultyShare }
}
