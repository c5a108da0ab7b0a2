import type { Command } from 'commander'
import { addSubmitGoogle } from './submit-google.ts'
import { addSubmitIndexNow } from './submit-indexnow.ts'

export function addSubmit(program: Command): void {
  const submit = program.command('submit').description('tell the search engines about a deploy')
  addSubmitIndexNow(submit)
  addSubmitGoogle(submit)
}
