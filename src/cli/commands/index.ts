import type { Command } from 'commander'
import { addDiff } from './diff.ts'
import { addGenerate } from './generate.ts'
import { addUrls } from './urls.ts'

/** In the order that --help shows them. Each command loads its heavy modules only when it runs. */
export const COMMANDS: readonly ((program: Command) => void)[] = [addGenerate, addUrls, addDiff]
