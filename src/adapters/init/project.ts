import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { messageOf, UsageError } from '../../model/errors.ts'

interface Manifest {
  readonly homepage?: unknown
  readonly scripts?: Record<string, string>
  readonly dependencies?: Record<string, string>
  readonly devDependencies?: Record<string, string>
}

const LOCK_FILES = [
  ['pnpm', 'pnpm-lock.yaml'],
  ['yarn', 'yarn.lock'],
  ['bun', 'bun.lock'],
] as const

/** Looks at a project's files, and changes none. */
export class Project {
  readonly folder: string
  readonly manifest: Manifest

  constructor(folder: string) {
    this.folder = folder
    const manifest = this.read('package.json')
    try {
      this.manifest = JSON.parse(manifest || '{}') ?? {}
    } catch (error) {
      throw new UsageError(`package.json could not be read: ${messageOf(error)}`)
    }
  }

  has(name: string): boolean {
    return existsSync(join(this.folder, name))
  }

  files(...globs: string[]): string[] {
    return globs.flatMap((glob) => globSync(glob, { cwd: this.folder, dot: true, expandDirectories: false }).sort())
  }

  /** Empty for a file that is not there. */
  read(name: string): string {
    try {
      return this.has(name) ? new TextDecoder().decode(readFileSync(join(this.folder, name))) : ''
    } catch (error) {
      throw new UsageError(`${name} could not be read: ${messageOf(error)}`)
    }
  }

  /** The first capture of `pattern` in each matching file, outside lines that are comments. */
  search(pattern: RegExp, ...globs: string[]): string[] {
    return this.files(...globs).flatMap(
      (name) => pattern.exec(this.read(name).replace(/^[ \t]*(?:\/\/|#).*/gm, ''))?.[1] ?? [],
    )
  }

  dependsOn(name: string): boolean {
    return name in { ...this.manifest.dependencies, ...this.manifest.devDependencies }
  }

  isInstalled(name: string): boolean {
    const folders = createRequire(join(this.folder, 'package.json')).resolve.paths(name) ?? []
    return folders.some((folder) => existsSync(join(folder, name, 'package.json')))
  }

  /** The step that a build script or an import needs first, if it does. */
  installStep(): string[] {
    if (this.dependsOn('mapwright')) return []
    const manager = LOCK_FILES.find(([, file]) => this.has(file))?.[0]
    return [`Install the package: ${manager ? `${manager} add -D` : 'npm install -D'} mapwright`]
  }
}
