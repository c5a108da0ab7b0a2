const FIELDS = '{ slug title updatedAt }'

/** The site's own API client. It throws on any error, so that a failure is never taken for an empty list. */
export function createClient(url) {
  async function ask(query, variables, signal) {
    const body = JSON.stringify({ query, variables })
    const response = await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body, signal })
    if (!response.ok) throw new Error(`The API answered ${response.status}`)
    const { data, errors } = await response.json()
    if (errors) throw new Error(errors[0].message)
    return data.result
  }

  const askRange =
    (field, selection) =>
    (type, { offset, limit, signal }) => {
      const query = `query ($type: Type!, $offset: Int!, $limit: Int!) {
      result: ${field}(type: $type, offset: $offset, limit: $limit) ${selection}
    }`
      return ask(query, { type, offset, limit }, signal)
    }

  return {
    count: (type, { signal }) => ask('query ($type: Type!) { result: count(type: $type) }', { type }, signal),
    list: askRange('list', FIELDS),
    lastEdit: askRange('lastEdit', ''),
    latestArticles: ({ signal }) => ask(`{ result: latestArticles ${FIELDS} }`, {}, signal),
  }
}
