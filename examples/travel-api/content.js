const HOUR_MS = 3_600_000
const FIRST_EDIT = Date.UTC(2024, 0, 1)

function records(kind, count) {
  return Array.from({ length: count }, (_, number) => ({
    slug: `${kind}-${number}`,
    title: `Notes & tips, no. ${number}`,
    updatedAt: new Date(FIRST_EDIT + ((number * 7919) % 8760) * HOUR_MS).toISOString(),
  }))
}

/** Made-up content. The newest twelve articles came out within the last day. */
export function createContent(now = Date.now()) {
  const articles = records('article', 9000)
  for (const [age, article] of articles.slice(-12).reverse().entries()) {
    article.updatedAt = new Date(now - (age + 1) * HOUR_MS).toISOString()
  }
  return { articles, destinations: records('destination', 2500), pois: records('poi', 75_000) }
}
