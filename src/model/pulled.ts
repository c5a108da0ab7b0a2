/**
 * Turns a producer that hands values over into an iterable. `give` waits while the consumer is behind, and throws once
 * it has left, so that the producer unwinds. What was given before a failure comes before that failure.
 */
export async function* pulled<Value>(
  produce: (give: (value: Value) => Promise<void>) => Promise<void>,
): AsyncGenerator<Value> {
  const { readable, writable } = new TransformStream<Value, Value>()
  const writer = writable.getWriter()
  const failure = produce((value) => writer.write(value))
    .then(
      () => undefined,
      (error: unknown) => ({ error }),
    )
    .finally(() => writer.close().catch(() => {}))
  yield* readable
  const failed = await failure
  if (failed) throw failed.error
}
