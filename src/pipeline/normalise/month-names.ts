const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'da']

let months: Map<string, number> | undefined

/** The month's number, from its name or the first three or more letters of it. `0` when no one month has that name. */
export function monthOf(name = ''): string {
  // Made on first use, since `Intl` is slow to start.
  months ??= monthsByName()
  return String(months.get(name) ?? 0)
}

function monthsByName(): Map<string, number> {
  const byName = new Map<string, number>()
  for (const language of LANGUAGES) {
    const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' })
    for (let month = 1; month <= 12; month++) {
      const name = format.format(Date.UTC(2001, month - 1)).toLowerCase()
      for (let length = 3; length <= name.length; length++) {
        const start = name.slice(0, length)
        byName.set(start, (byName.get(start) ?? month) === month ? month : 0)
      }
    }
  }
  return byName
}
