import fc from 'fast-check'
import { expect, test } from 'vitest'
import { times } from '../check/audit/support.ts'
import { changingSite, noindex, query, sound } from '../check/project/changing-site.ts'

const PATHS = times(5, (number) => `/p${number}`)

test('over any run of audits, the project says what a simple model does', async () => {
  const RULES = { noindex: 'page-noindex', gone: 'page-broken' }
  const onePage = fc.record({
    isListed: fc.constantFrom(true, true, true, false),
    kind: fc.constantFrom('sound', 'sound', 'noindex', 'gone'),
  })
  const oneDay = fc.record({
    pages: fc.array(onePage, { minLength: 5, maxLength: 5 }),
    sample: fc.constantFrom(0, 2, 4, 'all'),
    hasSitemap: fc.constantFrom(true, true, true, true, false),
  })
  const property = fc.asyncProperty(fc.array(oneDay, { minLength: 6, maxLength: 6 }), async (days) => {
    const { routes, run, list, origin, project, requests } = await changingSite([])
    /** By path: what its latest check says. */
    const known = new Map()
    const history = []
    for (const { pages, sample, hasSitemap } of days) {
      for (const [number, { kind }] of pages.entries())
        routes[PATHS[number]] = { sound, noindex }[kind]?.(PATHS[number])
      list(['/always', ...PATHS.filter((_, number) => pages[number]?.isListed)])
      routes['/always'] = sound('/always')
      if (!hasSitemap) delete routes['/a.xml']
      requests.length = 0
      const report = await run({ pages: sample })

      const expected = { new: [], fixed: [], delisted: [], faultyDelisted: 0 }
      for (const [number, { isListed, kind }] of hasSitemap ? pages.entries() : []) {
        const path = PATHS[number]
        const before = known.get(path)
        const isRead = requests.some(({ url }) => url === path)
        const read = RULES[kind] ? `dropped ${RULES[kind]}` : 'confirmed'
        const now = isListed ? (isRead ? read : (before ?? 'unchecked')) : undefined
        const [wasFaulty, isFaulty] = [before, now].map((state) => state?.startsWith('dropped'))
        if (now === before) continue
        if (isFaulty) expected.new.push(path)
        if (wasFaulty && now === 'confirmed') expected.fixed.push(path)
        if (!now) expected.delisted.push(path)
        if (!now && wasFaulty) expected.faultyDelisted++
        known.set(path, now)
        history.push(`${path} ${now ?? 'delisted'}`)
      }
      const where = (test) => PATHS.filter((path) => report.rows[path] && test(report.rows[path]))
      const isOfPages = (rule) => rule.startsWith('page-')
      expect({
        new: where(({ newRules }) => newRules?.some(isOfPages)),
        fixed: where(({ fixedRules }) => fixedRules?.some(isOfPages)),
        delisted: where(({ verdict }) => verdict === 'delisted'),
        faultyDelisted: report.baseline.faultyDelisted,
      }).toEqual(expected)
      for (const rule of Object.values(RULES)) {
        const open = [...known.values()].filter((state) => state?.endsWith(rule))
        expect(report.findings.find((finding) => finding.rule === rule)?.count ?? 0).toBe(open.length)
      }
      const failing = report.findings.filter(({ rule, baseline }) => isOfPages(rule) && baseline !== 'known')
      expect(failing.length > 0).toBe(expected.new.length > 0)
    }
    const stored = query(project, "SELECT * FROM url_history WHERE url GLOB '*/p?'").map(({ url, verdict, rules }) =>
      `${url.slice(origin.length)} ${verdict} ${rules}`.trim(),
    )
    const byPath = (lines) => lines.toSorted((first, second) => first[2].localeCompare(second[2]))
    expect(byPath(stored)).toEqual(byPath(history))
  })
  await fc.assert(property, { seed: 23, numRuns: 15, endOnFailure: true })
})
