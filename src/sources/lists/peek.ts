/** The first parts of a stream, up to the one that `isEnough` accepts, and the whole stream still to be read. */
export async function peek<Part>(
  stream: AsyncIterable<Part>,
  isEnough: (part: Part) => boolean,
): Promise<{ head: Part[]; whole: AsyncIterable<Part> }> {
  const iterator = stream[Symbol.asyncIterator]()
  const head: Part[] = []
  for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
    head.push(next.value)
    if (isEnough(next.value)) break
  }
  async function* whole(): AsyncGenerator<Part> {
    yield* head
    yield* { [Symbol.asyncIterator]: () => iterator }
  }
  return { head, whole: whole() }
}

/** For `peek`: accepts the part that brings the lengths so far to `total`. */
export function lengthReaches(total: number): (part: { length: number }) => boolean {
  let length = 0
  return (part) => {
    length += part.length
    return length >= total
  }
}
