import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { codeOf } from '../../model/errors.ts'

/** The NUL-separated output of a git command, a chunk at a time. Throws git's own message if it fails. */
export async function* gitFields(root: string, args: string[], signal: AbortSignal): AsyncIterable<string[]> {
  // Inside a git hook these name one repository, and would override `root`.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined }
  const git = spawn('git', ['--no-optional-locks', ...args], {
    cwd: root,
    env,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const failure = Promise.all([text(git.stderr), once(git, 'close')]).then(
    ([message, [code]]) => (code === 0 ? undefined : message.trim().split('\n', 1)[0] || `git ended with code ${code}`),
    (error: Error) => (codeOf(error) === 'ENOENT' ? 'git is not installed' : error.message),
  )
  let rest = ''
  for await (const chunk of git.stdout.setEncoding('utf8')) {
    const fields = (rest + chunk).split('\0')
    rest = fields.pop() as string
    yield fields
  }
  const message = await failure
  if (message !== undefined) throw new Error(message)
  if (rest !== '') yield [rest]
}

export async function allGitFields(root: string, args: string[], signal: AbortSignal): Promise<string[]> {
  const chunks: string[][] = []
  for await (const fields of gitFields(root, args, signal)) chunks.push(fields)
  return chunks.flat()
}
