import { notFound } from 'next/navigation'
import { locales } from '../../content.js'

export function generateStaticParams() {
  return locales.map((locale) => ({ locale }))
}

export default async function Layout({ children, params }) {
  const { locale } = await params
  // Unchecked, this segment would answer any missing root file with a page.
  if (!locales.includes(locale)) notFound()
  return (
    <html lang={locale}>
      <body>{children}</body>
    </html>
  )
}
