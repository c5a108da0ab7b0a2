import { UsageError } from '../../../model/errors.ts'
import { shorten } from '../../../model/text.ts'
import { type List, listError, optionHint } from '../list.ts'
import { isUrlName, looksLikeBarePath, looksLikeUrl, plainName, urlNameRank } from '../names.ts'
import { isImageColumn, languageOf } from './details.ts'
import { type Column, labelOf, mostly } from './row.ts'

export function findUrlColumn(list: List, columns: readonly Column[]): Column {
  const { column: wanted } = list.options
  if (wanted !== undefined) return chosenColumn(list, columns, wanted)
  const [found, ...others] = candidates(columns)
  const rivals = others.filter((other) => String(other.values) !== String(found?.values))
  if (found && rivals.length === 0) return found
  const problem = found
    ? `More than one column may hold the pages' URLs: ${labelsOf([found, ...rivals])}.`
    : `No column holds URLs. The columns are ${labelsOf(columns)}.`
  const hint = optionHint('column', found?.name || (found?.index ?? 0) + 1)
  throw listError(list, undefined, `${problem} Give the right one the header "loc", or name it: ${hint}.`)
}

function chosenColumn(list: List, columns: readonly Column[], wanted: string | number): Column {
  const found = columns.find(({ name, index }) =>
    typeof wanted === 'number' ? index + 1 === wanted : plainName(name) === plainName(wanted),
  )
  if (found) return found
  throw new UsageError(`${list.name} has no column ${JSON.stringify(wanted)}. Its columns are ${labelsOf(columns)}.`)
}

function candidates(columns: readonly Column[]): Column[] {
  const filled = columns.filter(({ values }) => values.length > 0)
  const named = filled.filter(({ name }) => isUrlName(name))
  const namedUrls = named.filter((column) => column.values.some(looksLikeUrl) || urlNameRank(column.name) === 0)
  if (namedUrls.length > 0) return bestNamed(namedUrls)
  // Paths such as `blog/a`, but not the titles that a column called "Page" may hold.
  const namedPaths = bestNamed(named.filter((column) => !mostly(column, (value) => /\s|^\p{Lu}|^\d+$/u.test(value))))
  const urls = filled.filter((column) => mostly(column, looksLikeUrl))
  const pages = urls.filter((column) => !isImageColumn(column) && !(namedPaths.length > 0 && languageOf(column)))
  const found = [...namedPaths, ...pages]
  if (found.length > 0) return found
  if (filled.length === 1) return filled
  const paths = filled.filter((column) => mostly(column, looksLikeBarePath))
  if (paths.length > 0) return paths
  return filled.length === 0 ? bestNamed(columns.filter(({ name }) => isUrlName(name))) : []
}

function bestNamed(columns: readonly Column[]): Column[] {
  const rankOf = ({ name }: Column): number => (plainName(name) === 'loc' ? -1 : urlNameRank(name))
  const best = columns.reduce((rank, column) => Math.min(rank, rankOf(column)), Number.POSITIVE_INFINITY)
  return columns.filter((column) => rankOf(column) === best)
}

function labelsOf(columns: readonly Column[]): string {
  return shorten(columns.map(labelOf).join(', '), 400)
}
