import fc from 'fast-check'
import { expect, test } from 'vitest'
import { outlineOf } from '../../src/site/pages/outline.ts'
import { Probes } from '../../src/site/pages/probes.ts'
import { readPage } from '../../src/site/pages/read-page.ts'

const ROOT = 'https://shop.dev/'
const BLOCKS = [
  ...[
    '<h1>Boots</h1>',
    '<h1>Not found</h1>',
    '<h2>Hats</h2>',
    '<p>By Ada</p>',
    '<p>Loading...</p>',
    '<img src="a.png">',
  ],
  ...['<p>Request NUMBER of today</p>', '<p>Request 1234 of today</p>', '<li>NUMBER</li>', '<li>1234</li>'],
  ...[`<p>${'Many words. '.repeat(40)}</p>`, '<input type="password">', '<div id="app"></div><script></script>'],
]
const blocks = (maxLength) => fc.subarray(BLOCKS, { maxLength }).map((some) => some.join(''))
const html = fc
  .tuple(fc.constantFrom('Shop', 'Boots', 'Not found', 'NUMBER', ''), blocks(1), blocks(3), blocks(2), blocks(1))
  .map(
    ([title, header, main, body, footer]) =>
      `<!doctype html><title>${title}</title><header>${header}</header><main>${main}</main>${body}<footer>${footer}</footer>`,
  )

/** The probes of a site on one day. Without `missing`, an unknown URL gives the home page. */
function probesOf({ home, missing = home }) {
  let requests = 1000
  const read = (url, text) => {
    const bytes = Buffer.from(text.replaceAll('NUMBER', () => requests++))
    return readPage({ url, path: url.slice(ROOT.length), status: 200, headers: {}, bytes }, { keepsShown: true })
  }
  const fetch = async (url) => read(url, url === ROOT ? home : missing)
  const probes = new Probes(ROOT, false)
  return {
    judge: (page) =>
      probes.judge(read(`${ROOT}page`, page), (url) => (url === `${ROOT}page` ? read(url, page) : fetch(url))),
    confirms: (page, outline) => probes.confirms(page, outline, fetch),
  }
}

test("an outline that today's probes confirm stands for the page's HTML", async () => {
  const counts = { confirmed: 0, refused: 0 }
  const property = fc.asyncProperty(
    fc.array(html, { minLength: 5, maxLength: 5 }),
    fc.nat(7),
    async (pages, choice) => {
      const [source, home, missing, otherHome, otherMissing] = pages
      const unchanging = source.replaceAll('NUMBER', '7777')
      const { page, compared } = await probesOf({ home, missing }).judge(unchanging)
      const outline = outlineOf(page, compared.shown, compared.references)
      const today = probesOf({
        home: [home, otherHome, otherHome, source][choice % 4],
        missing: [undefined, otherMissing, missing, source][choice >> 1],
      })
      if (!outline) return
      const isConfirmed = await today.confirms(page, outline)
      counts[isConfirmed ? 'confirmed' : 'refused']++
      if (isConfirmed) expect((await today.judge(unchanging)).page).toEqual(page)
    },
  )
  await fc.assert(property, { seed: 23, numRuns: Number(process.env.MAPWRIGHT_RUNS ?? 400) })
  expect(Math.min(counts.confirmed, counts.refused)).toBeGreaterThan(40)
})
