import { TEMPORARY_REDIRECTS } from '../../model/delivery.ts'
import { defineRule } from '../rule.ts'
import { deadEndOf, hopsText } from './redirect-chains.ts'

const TEMPORARY_FIX = 'Remove a temporary redirect, or make it a 301 and list the final URL.'

export const pageRedirects = defineRule({
  id: 'page-redirects',
  severity: 'warning',
  effect: 'at-risk',
  basis: 'google',
  unit: 'page',
  needs: 'page',
  when: 'A listed page redirects, by status, `Refresh` header, meta refresh or script.',
  why: 'Engines index the page that a redirect leads to, not the listed URL.',
  fix: 'List the final URL. Check the trailing slash, www and the locale prefix.',
  plain: {
    title: 'Pages that forward to another address',
    harm: 'Search engines show the page at the other address, not the listed one.',
    todo: 'List the addresses that they forward to.',
  },
  create: ({ report }) => ({
    page(facts) {
      if (!facts.chain || deadEndOf(facts)) return
      const isTemporary = facts.chain.hops.some(({ status }) => TEMPORARY_REDIRECTS.has(status))
      report(facts, { detail: hopsText(facts.chain), fix: isTemporary ? TEMPORARY_FIX : undefined })
    },
  }),
})
