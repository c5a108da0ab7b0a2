import { whyNotPublic } from '../model/host.ts'
import { countOf, formatNumber, shorten } from '../model/text.ts'
import type { FileNode } from './file-node.ts'
import type { AuditRun } from './run.ts'

const MOST_NAMED = 3

/** Sentences about what the audit left out, apart from those that its steps have added. */
export function gapsOf(run: AuditRun, hasSeenAll: boolean): string[] {
  const absence = 'Return links between language versions and unlisted pages, since not every sitemap was read.'
  return [
    ...unreadFiles(run),
    ...(hasSeenAll || run.nodes.all.length === 0 ? [] : [absence]),
    ...unreadRobots(run),
    ...unfetchedPages(run),
    ...onlyLive(run),
  ]
}

function unreadFiles({ nodes, target }: AuditRun): string[] {
  const unread = nodes.all.filter((node) => node.outcome?.problem !== undefined)
  const barred = unread.filter((node) => node.outcome?.failure?.kind === 'not-allowed')
  const failed = unread.filter((node) => node.outcome?.failure?.kind !== 'not-allowed')
  const example = ([first]: FileNode[]): string => `${shorten(first?.url ?? '')}: ${first?.outcome?.problem}`
  const hint = target.folder
    ? 'A local audit reads only the folder; check --site.'
    : `Pass --allow-host${target.isPreview ? '' : ', or --site if the target is a preview of that site'}.`
  return [
    barred.length > 0 &&
      `${countOf(barred.length, 'sitemap file')} that may not be read from here (${example(barred)}). ${hint}`,
    failed.length > 0 &&
      `The URLs of ${countOf(failed.length, 'sitemap file')} that could not be read whole (${example(failed)}).`,
  ].filter((sentence) => sentence !== false)
}

function unreadRobots({ policy, target }: AuditRun): string[] {
  const { site, folder } = target
  const others = policy.unreadOrigins.filter(
    (origin) => origin !== site.origin && !whyNotPublic(new URL(origin).hostname),
  )
  const names =
    others
      .slice(0, MOST_NAMED)
      .map((origin) => shorten(origin))
      .join(', ') + (others.length > MOST_NAMED ? ' and others' : '')
  const hint =
    folder || target.isPreview ? '' : ' Pass --allow-host, or --site if the target is a preview of that site.'
  const own = policy.files.find((file) => file.url === `${site.origin}/robots.txt`)
  const reason = site.basePath === '/' ? 'the folder has none' : 'it lies above the base path'
  return [
    folder !== undefined && own?.status !== 200 && `The site's robots.txt, since ${reason}.`,
    own?.failure?.kind === 'not-allowed' &&
      !folder &&
      `The site's robots.txt, which redirects to ${own.finalUrl}. Pass --allow-host.`,
    others.length > 0 && `The robots.txt of ${names}, which could allow this sitemap to list URLs there.${hint}`,
  ].filter((sentence) => sentence !== false)
}

function unfetchedPages({ picker: { plan, sample, skipped }, target }: AuditRun): string[] {
  if (plan.wanted === 0) return ['The listed pages. Pass --pages with a number, or all, to check them.']
  const unsampled = sample.offered - plan.wanted
  const where = target.folder ? 'outside the folder' : 'on hosts that were not contacted'
  return [
    unsampled > 0 &&
      `${countOf(unsampled, 'page')} outside the sample of ${formatNumber(plan.wanted)}. Pass --pages all to check every one.`,
    skipped.noFile > 0 &&
      `${countOf(skipped.noFile, 'page')} with no HTML file in the folder. With --pages all, a missing file is broken.`,
    skipped.elsewhere > 0 && `${countOf(skipped.elsewhere, 'page')} ${where}.`,
    skipped.disallowed > 0 && `${countOf(skipped.disallowed, 'page')} that robots.txt keeps this audit from.`,
  ].filter((sentence) => sentence !== false)
}

function onlyLive({ target }: AuditRun): string[] {
  return target.folder ? ['Redirects, headers and dates that follow the clock, which only a live site shows.'] : []
}
