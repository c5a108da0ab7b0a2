import type { Command } from 'commander'
import { addAudit } from './audit.ts'
import { addDiff } from './diff.ts'
import { addExplain } from './explain.ts'
import { addGenerate } from './generate.ts'
import { addInit } from './init.ts'
import { addServe } from './serve.ts'
import { addStatus } from './status.ts'
import { addSubmit } from './submit.ts'
import { addUrls } from './urls.ts'

/** In the order that --help shows them. Each command loads its heavy modules only when it runs. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  addGenerate,
  addAudit,
  addUrls,
  addDiff,
  addServe,
  addSubmit,
  addStatus,
  addExplain,
  addInit,
]
