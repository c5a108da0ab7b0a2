import { BASE } from './base.ts'
import { CHARTS } from './charts.ts'
import { FINDINGS } from './findings.ts'
import { TREE } from './tree.ts'

export const STYLES = [BASE, CHARTS, TREE, FINDINGS].join('')
