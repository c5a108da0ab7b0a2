/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.has(key)) groups.set(key, [])
    groups.get(key)?.push(item)
  }
  return groups
}

/** Each value with its count, the most frequent first. Equals keep the order in which they came. */
export function byFrequency<Value>(values: Iterable<Value>): [value: Value, count: number][] {
  const counts = new Map<Value, number>()
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1)
  return [...counts].sort(([, first], [, second]) => second - first)
}

/** The three most frequent reasons, as one text. */
export function commonest(reasons: readonly string[]): string {
  return byFrequency(reasons)
    .slice(0, 3)
    .map(([reason]) => reason)
    .join('; ')
}
