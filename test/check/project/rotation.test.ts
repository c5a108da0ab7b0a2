import { expect, test } from 'vitest'
import { times } from '../audit/support.ts'
import { changingSite, fixedOf, noindex, sound } from './changing-site.ts'

const confirmedIn = ({ rows }) => Object.keys(rows).filter((path) => rows[path].verdict === 'confirmed')

test('daily samples add up to the whole site, and each confirms only its own pages', async () => {
  const { run } = await changingSite(times(59, (number) => `/p/${number}`))
  const seen = new Set()
  for (let day = 0; day < 5; day++) {
    const confirmed = confirmedIn(await run({ pages: 20 }))
    expect(confirmed).toHaveLength(20)
    for (const path of confirmed) seen.add(path)
  }
  expect(seen.size).toBe(60)
})

test('the next sample has the known faults and the new pages', async () => {
  const paths = times(200, (number) => `/p/${number}`)
  const { run, routes, list } = await changingSite(paths)
  const faulty = ['/p/17', '/p/123']
  for (const path of faulty) routes[path] = noindex(path)
  await run()

  for (const path of [...faulty, '/p/new']) routes[path] = sound(path)
  list([...paths, '/p/new'])
  const report = await run({ pages: 12 })
  expect(fixedOf(report)).toEqual(['page-noindex 2'])
  expect(confirmedIn(report)).toEqual(expect.arrayContaining([...faulty, '/p/new']))
  expect(report.pages.checked).toBe(12)
})
