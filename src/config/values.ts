import * as z from 'zod'

export function callback<Callback>(): z.ZodType<Callback> {
  return z.custom<Callback>((value) => typeof value === 'function', { error: 'must be a function' })
}

export function atLeast(least: number): z.ZodNumber {
  const error = `must be a whole number, ${least} or more`
  return z.int({ error }).min(least, { error })
}

export function seconds(least: number, most: number): z.ZodNumber {
  const error = `must be a number of seconds from ${least} to ${most}`
  return z.number({ error }).min(least, { error }).max(most, { error })
}
