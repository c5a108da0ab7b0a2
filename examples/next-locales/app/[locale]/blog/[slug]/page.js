import { notFound } from 'next/navigation'
import { posts } from '../../../../content.js'

export function generateStaticParams() {
  return posts.map(({ slug }) => ({ slug }))
}

export default async function Post({ params }) {
  const slug = decodeURIComponent((await params).slug)
  const post = posts.find((candidate) => candidate.slug === slug) ?? notFound()
  return <main>A post called {post.title}.</main>
}
