export const site = 'https://example.com'
export const locales = ['en', 'zh-CN', 'zh-TW']

export const posts = [
  { slug: 'first-light', title: 'First light', updated: '2025-03-04' },
  { slug: 'größe', title: 'On size', updated: '2025-05-20' },
]

export const guides = [[], ['install'], ['install', 'linux']]
