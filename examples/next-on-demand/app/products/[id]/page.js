import { notFound } from 'next/navigation'
import { findProduct } from '../../../catalogue.js'

export default async function Product({ params }) {
  const product = (await findProduct((await params).id)) ?? notFound()
  return <main>All about product {product.id}.</main>
}
