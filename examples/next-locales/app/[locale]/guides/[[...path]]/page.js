import { guides } from '../../../../content.js'

export const dynamicParams = false

export function generateStaticParams() {
  return guides.map((path) => ({ path }))
}

export default async function Guide({ params }) {
  const { path = ['everything'] } = await params
  return <main>The guide to {path.join(' on ')}.</main>
}
