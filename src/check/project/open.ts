import { constants, copyFileSync, existsSync, writeFileSync } from 'node:fs'
import { DAY_MS, formatMoment } from '../../model/date.ts'
import { anyOf } from '../../model/deadline.ts'
import { UsageError } from '../../model/errors.ts'
import { VERSION } from '../../model/package.ts'
import { renameWhenFree } from '../../model/replace-file.ts'
import { isSameSite, type Site } from '../../model/site.ts'
import type { Target } from '../../site/targets/target.ts'
import type { AuditOptions } from '../audit/options.ts'
import { Database, isDamage } from '../database/sqlite.ts'
import { checkProjectFile, hashOf, ProjectFiles } from './files.ts'
import { Project, readProject, type Start, StoredProject, type Unfinished } from './project.ts'
import { PROJECT_SCHEMA, PROJECT_VERSION, UNFINISHED_SCHEMA } from './schema.ts'

const MOST_IDLE_MS = 7 * DAY_MS

/** What a page's stored facts depend on. The pace, the credentials, the sample and the outputs are none of it. */
type Settings = Pick<Unfinished, 'release' | 'source' | 'isRendered'>

/** Begins an audit, or goes on with the one that did not finish. */
export async function openProject(name: string, target: Target, options: AuditOptions): Promise<Project> {
  const files = new ProjectFiles(name)
  const { site, folder } = target
  const source = folder ? 'a folder' : new URL(target.name).origin
  const settings = { release: VERSION, source, isRendered: Number(options.render === true) }
  const notify = options.onNotice ?? ((): void => {})
  try {
    if (existsSync(name)) checkProjectFile(name)
    await files.lock.take(anyOf(options.signal, options.stopSignal))
    const exists = existsSync(name)
    if (!exists && existsSync(files.copy)) notify(`${name} is gone, so its unfinished audit is dropped.`)
    files.sweep({ keepsCopy: exists })
    if (!exists) await create(files, site)
    const start = existsSync(files.copy) ? await startInCopy(files, site, settings, notify) : 'new'
    if (start === 'new') await makeCopy(files, site, settings)
    const project = new Project(files, start)
    if (start === 'resume') notify(`Resuming the audit that began at ${formatMoment(project.audit.startedAt)}.`)
    return project
  } catch (error) {
    if (files.lock.isHeld) files.sweep({ keepsCopy: true })
    await files.lock.release()
    throw files.explain(error)
  }
}

async function create(files: ProjectFiles, site: Site): Promise<void> {
  const next = files.createNext()
  // The driver would make a file that only its owner can read, which a container's root would keep from a CI cache.
  writeFileSync(next.path, '')
  const database = new Database({ file: next.path, explain: files.explain })
  try {
    database.exec(PROJECT_SCHEMA)
    database.run('INSERT INTO site VALUES (?)', site.url)
    database.seal()
  } finally {
    database.close()
  }
  await next.commit()
}

/** The copy gets its name once it is ready, so that a kill leaves all of it or none. */
async function makeCopy(files: ProjectFiles, site: Site, settings: Settings): Promise<void> {
  files.sweep()
  const file = files.createNext().path
  copyFileSync(files.path, file, constants.COPYFILE_FICLONE)
  const hash = await hashOf(file)
  const copy = new StoredProject({ file, explain: files.explain })
  try {
    // A first try with a mistyped target binds the file to nothing.
    copy.run('UPDATE site SET url = ? WHERE NOT EXISTS (SELECT 1 FROM audits)', site.url)
    refuseOtherSite(copy, site, files.name)
    copy.verify()
    copy.exec(UNFINISHED_SCHEMA)
    addAudit(copy, hash, settings)
    copy.seal()
  } finally {
    copy.close()
  }
  await renameWhenFree(file, files.copy)
}

function addAudit(copy: StoredProject, hash: string, { release, source, isRendered }: Settings): void {
  copy.exec('DELETE FROM unfinished; DELETE FROM current_pages; DELETE FROM current_stops')
  copy.run('INSERT INTO unfinished VALUES (?, ?, ?, ?, NULL, NULL)', hash, release, source, isRendered)
  copy.run('INSERT INTO audits (started_at) VALUES (?)', Date.now())
}

/** Decides what becomes of the copy that an earlier run left. */
async function startInCopy(
  files: ProjectFiles,
  site: Site,
  settings: Settings,
  notify: (text: string) => void,
): Promise<Start> {
  const explain = (reason: string): void => notify(`The project's unfinished audit ${reason}, so a new one begins.`)
  const copy = openUnlessDamaged(files)
  if (!copy) {
    explain('is damaged')
    return 'new'
  }
  try {
    const unfinished = copy.row('SELECT * FROM unfinished') as Unfinished
    const holdsNothing = unfinished.activeAt === null && unfinished.retryUntil === null
    if (holdsNothing) return 'new'
    const isOfFile = unfinished.hash === (await hashOf(files.path)) || hasSameAudits(copy, files.name)
    if (!isOfFile || copy.row<{ user_version: number }>('PRAGMA user_version')?.user_version !== PROJECT_VERSION) {
      explain(`belongs to another version of ${files.name}`)
      return 'new'
    }
    refuseOtherSite(copy, site, files.name)
    if (unfinished.source === site.origin && settings.source !== site.origin) throw wouldDropLiveAudit(files)
    const reason = whyOutdated(unfinished, settings)
    if (reason === undefined) return 'resume'
    explain(reason)
    addAudit(copy, unfinished.hash, settings)
    copy.run('UPDATE unfinished SET activeAt = ?', Date.now())
    copy.exec('COMMIT')
    return 'restart'
  } finally {
    copy.close()
  }
}

function openUnlessDamaged({ copy: file, explain }: ProjectFiles): StoredProject | undefined {
  let copy: StoredProject | undefined
  try {
    copy = new StoredProject({ file, explain })
    copy.verify()
    return copy
  } catch (error) {
    copy?.close()
    if (isDamage((error as Error).cause)) return undefined
    throw error
  }
}

function wouldDropLiveAudit({ name, folder }: ProjectFiles): UsageError {
  const problem = `${name} has an unfinished audit of the live site, which an audit of a preview or a folder would drop.`
  return new UsageError(`${problem} Finish that one, use a copy of ${name}, or delete ${folder}.`, { code: 'busy' })
}

function whyOutdated(unfinished: Unfinished, { release, source, isRendered }: Settings): string | undefined {
  const { activeAt, retryUntil } = unfinished
  if (retryUntil !== null && Date.now() > retryUntil) return 'ended incomplete'
  if (activeAt !== null && Date.now() - activeAt > MOST_IDLE_MS) return 'has been idle for over a week'
  if (unfinished.release !== release) return `was made by Mapwright ${unfinished.release}`
  if (unfinished.source !== source) return `read its pages from ${unfinished.source}`
  if (unfinished.isRendered !== isRendered) return isRendered ? 'did not render its pages' : 'rendered its pages'
  return undefined
}

/** Not so when the copy's audit has finished after all, or when another project has taken the file's place. */
function hasSameAudits(copy: StoredProject, name: string): boolean {
  const sql = 'SELECT url || ifnull((SELECT max(finished_at) FROM audits), 0) AS identity FROM site'
  const identityOf = (project: StoredProject): unknown => project.row<{ identity: string }>(sql)?.identity
  const stored = readProject(name)
  try {
    return identityOf(stored) === identityOf(copy)
  } finally {
    stored.close()
  }
}

function refuseOtherSite(project: StoredProject, site: Site, name: string): void {
  const { url } = project.site
  if (url === site.url) return
  const problem = `${name} is the project of ${url}, and this audit is of ${site.url}.`
  // A site that is down no longer redirects from its other address.
  if (isSameSite(new URL(url), new URL(site.url)) && project.site.basePath === site.basePath) {
    throw new UsageError(`${problem} Give ${url} as the target. If the site has moved, start a new project.`)
  }
  throw new UsageError(`${problem} Give each site its own project.`, {
    hints: [{ option: 'site', value: url, purpose: 'read the target as a copy of that site' }],
  })
}
