import { statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { paths, write } from '../support/writing.ts'

test('45,000 URLs with 20 alternates each are split by bytes', async () => {
  const codes = 'ar bg cs da de el es fi fr hu it ja ko nl no pl pt ro sv tr'.split(' ')
  function* source() {
    for (const path of paths(45_000, '/catalogue/item')) {
      yield {
        loc: path,
        alternates: codes.map((hreflang) => ({ hreflang, href: `https://${hreflang}.example.org${path}` })),
      }
    }
  }
  const { out, report, locs } = await write({ source })
  const sizes = report.files.map(({ name }) => statSync(join(out, name)).size)
  expect(sizes).toHaveLength(4)
  expect(Math.max(...sizes)).toBeLessThanOrEqual(25_000_000)
  expect(locs).toHaveLength(45_000)
})
