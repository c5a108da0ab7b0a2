import { expect, test } from 'vitest'
import { CHANGES, killRepeatedly } from '../support/interrupted.ts'

test.each(CHANGES)('50 kills at seeded moments leave no torn file and no missing child (%#)', async (...change) => {
  expect(await killRepeatedly(change, 50, 99)).toBe(50)
})
