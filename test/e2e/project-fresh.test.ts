import fc from 'fast-check'
import { expect, test } from 'vitest'
import { article, cachingSite, outcomeOf, statusesOf } from '../check/project/caching-site.ts'

const PATHS = ['/a', '/b', '/c', '/docs/', '/docs/d', '/docs/e']
const LINKS = PATHS.map((path) => `<a href="${path}">More</a>`).join('')
const LONG = `<p>${'A long paragraph. '.repeat(30)}</p>`
const PARTS = [
  article('one'),
  article('two'),
  '<p>By Ada</p>',
  '<h1>Not found</h1>',
  LONG,
  LINKS,
  '<aside><p>Sale</p></aside>',
]
const content = fc.record({
  title: fc.constantFrom('Shop', 'One', ''),
  body: fc
    .subarray(
      [
        ...PARTS,
        '<input type="password">',
        '<p>Request NUMBER of today</p>',
        '<p>Request 1234 of today</p>',
        '<div id="app"></div><script></script>',
      ],
      { maxLength: 3 },
    )
    .map((parts) => parts.join('')),
})
const path = fc.constantFrom(...PATHS)
const set = (arbitrary, change) =>
  arbitrary.map((value) =>
    Object.assign((site) => change(site, value), { toString: () => `${change} ${JSON.stringify(value)}` }),
  )
const setOnPage = (fields) => set(fc.tuple(path, fields), (site, [at, value]) => Object.assign(site.pages[at], value))
const change = fc.oneof(
  setOnPage(content),
  setOnPage(fc.record({ status: fc.constantFrom(200, 404), isUnlisted: fc.boolean() })),
  setOnPage(
    fc.record({
      head: fc.constantFrom('', '<meta name="robots" content="noindex">', '<link rel="canonical" href="/a">'),
    }),
  ),
  setOnPage(
    fc.record({
      headers: fc.constantFrom(
        {},
        { 'x-robots-tag': 'noindex' },
        { link: '</b>; rel="canonical"' },
        { refresh: '0; url=/c' },
      ),
    }),
  ),
  set(content, (site, value) => Object.assign(site, { home: value })),
  set(content, (site, value) => Object.assign(site, { missing: value })),
  set(fc.tuple(fc.constantFrom('home', 'missing'), path), (site, [name, at]) => {
    site[name] = { title: at.slice(1), body: article(at.slice(1)), ...site.pages[at] }
  }),
  set(fc.tuple(path, path), (site, [from, to]) => {
    site.pages[to] = { title: from.slice(1), body: article(from.slice(1)), ...site.pages[from] }
  }),
  set(fc.constantFrom('', 'Disallow: /assets/'), (site, robots) => Object.assign(site, { robots })),
)

test('after any changes, an audit with a project finds what a fresh one finds', async () => {
  let unchanged = 0
  // A project keeps these open while a crawl is cut short.
  const rules = { 'page-unlisted': 'off', 'page-orphan': 'off', 'link-broken': 'off' }
  const rounds = fc.array(fc.array(change, { minLength: 1, maxLength: 4 }), { minLength: 3, maxLength: 3 })
  const property = fc.asyncProperty(
    fc.constantFrom('main', 'div'),
    fc.boolean(),
    rounds,
    async (tag, crawl, rounds) => {
      const pages = Object.fromEntries(PATHS.map((at) => [at, {}]))
      const site = await cachingSite(pages, { tag, home: { body: `<h1>Welcome</h1>${LINKS}` } })
      for (const [round, changes] of rounds.entries()) {
        for (const apply of changes) apply(site)
        const later = await site.audit({ crawl, rules })
        unchanged += statusesOf(site).filter((status) => status === 304).length
        if (round === 0) continue
        const fresh = await site.audit({ crawl, rules, project: undefined })
        const delisted = later.rows.filter(({ verdict }) => verdict === 'delisted').map(({ loc }) => loc)
        expect(outcomeOf(later, delisted)).toEqual(outcomeOf(fresh, delisted))
      }
    },
  )
  await fc.assert(property, { seed: 23, numRuns: Number(process.env.MAPWRIGHT_RUNS ?? 20), endOnFailure: true })
  expect(unchanged).toBeGreaterThan(20)
})
