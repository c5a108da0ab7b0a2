const KEY_LENGTH = 3
// Up to here, trying every rule costs less than the look-ups.
const FEW_RULES = 32

interface WildcardRule {
  /** Texts that a matching path must hold. */
  readonly pieces: readonly string[]
}

/**
 * Gives the rules that are worth trying on a path. Each rule is filed under three characters of its own,
 * which a path has to hold as well.
 */
export function shortlist<Rule extends WildcardRule>(rules: readonly Rule[]): (path: string) => readonly Rule[] {
  if (rules.length <= FEW_RULES) return () => rules
  const filed = new Map<string, Rule[]>()
  const crowdAt = (key: string): number => filed.get(key)?.length ?? 0
  for (const rule of rules) {
    const [key = ''] = rule.pieces.flatMap(keysOf).sort((first, second) => crowdAt(first) - crowdAt(second))
    const others = filed.get(key)
    if (others) others.push(rule)
    else filed.set(key, [rule])
  }
  return (path) => {
    const found: Rule[] = []
    for (const key of new Set(['', ...keysOf(path)])) for (const rule of filed.get(key) ?? []) found.push(rule)
    return found
  }
}

function keysOf(text: string): string[] {
  const keys: string[] = []
  for (let end = KEY_LENGTH; end <= text.length; end++) keys.push(text.slice(end - KEY_LENGTH, end))
  return keys
}
