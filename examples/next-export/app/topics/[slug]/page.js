import { notFound } from 'next/navigation'

export function generateStaticParams() {
  return ['start', 'größe', 'withdrawn'].map((slug) => ({ slug }))
}

export default async function Topic({ params }) {
  const { slug } = await params
  if (slug === 'withdrawn') notFound()
  return <main>All about {decodeURIComponent(slug)}.</main>
}
