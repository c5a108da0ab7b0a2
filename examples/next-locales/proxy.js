import { NextResponse } from 'next/server'
import { locales } from './content.js'

export function proxy(request) {
  const { pathname } = request.nextUrl
  if (locales.includes(pathname.split('/')[1])) return NextResponse.next()
  return NextResponse.redirect(new URL(`/en${pathname === '/' ? '' : pathname}`, request.url))
}

// Paths with a dot are left alone. Otherwise /sitemap.xml and /robots.txt would be redirected too.
export const config = { matcher: '/((?!_next|.*\\..*).*)' }
