import type { AuditedFile, VerdictCounts } from '../../check/audit/report.ts'
import { LIMITS } from '../../model/limits.ts'
import { countOf, shorten } from '../../model/text.ts'
import { percentOf, sizeOf } from '../format.ts'
import type { AuditView } from '../view/audit.ts'
import { type Branch, byConcern, type FileBranch, fileTree } from '../view/file-tree.ts'
import { counted, labelled } from '../view/phrase.ts'
import { ofFiles, type UrlFilter } from '../view/url-filter.ts'
import { type Content, html, link, type Markup, pathText, section } from './markup.ts'
import { verdictBar } from './summary.ts'

const MOST_UNFOLDED = 10
const NEAR_LIMIT = 0.9

const KINDS: Record<AuditedFile['kind'], string | undefined> = {
  index: 'List of sitemaps',
  urlset: undefined,
  text: 'Text',
  rss: 'RSS',
  atom: 'Atom',
  unreadable: 'Unreadable',
}

export function files(view: AuditView, mostFiles: number): Markup {
  if (view.files.length === 0) return section('files', 'Sitemap files', 'No sitemap was found.', false)
  const tree = branch(fileTree(view.files, mostFiles), (node) => row(node, view))
  return section('files', 'Sitemap files', false, html`<div class="card tree">${tree}</div>`)
}

function branch({ nodes, rest }: Branch, rowOf: (node: FileBranch) => Markup): Content {
  if (nodes.length + rest.files === 0) return false
  const item = (node: FileBranch): Markup => html`<li>${rowOf(node)}${branch(node, rowOf)}</li>`
  const mostUnfolded = nodes.length > MOST_UNFOLDED + 2 ? MOST_UNFOLDED : nodes.length
  const unfolded = new Set(nodes.toSorted(byConcern).slice(0, mostUnfolded))
  const folded = nodes.filter((node) => !unfolded.has(node))
  const more = html`<li><details>
    <summary>Show ${countOf(folded.length, 'more file')}</summary><ul>${folded.map(item)}</ul>
  </details></li>`
  const filter = ofFiles(rest.positions)
  const others = html`<li><div class="row">
    <div class="name"><span class="path">${countOf(rest.files, 'other file')}</span>${losses(rest.urls, filter)}</div>
    ${share(rest.urls, filter)}
  </div></li>`
  const first = nodes.filter((node) => unfolded.has(node)).map(item)
  return html`<ul>${first}${folded.length > 0 && more}${rest.files > 0 && others}</ul>`
}

function row({ file, urls }: FileBranch, { site, findings }: AuditView): Markup {
  const kind = KINDS[file.kind]
  const filter = { file: file.url }
  const faults = findings
    .filter(({ rule, anchor }) => anchor === rule && file.rules?.includes(rule))
    .map(({ anchor, title, severity }) => html`<small><a class="${severity}" href="#${anchor}">${title}</a></small>`)
  return html`<div class="row">
    <div class="name">
      <span class="path">${link(file.url, pathText(file.url, site))}</span>
      ${kind && html` <span class="tag">${kind}</span>`}
      ${file.problem && html`<small class="error">${shorten(file.problem)}</small>`}
      ${faults}${losses(urls, filter)}
      ${nearness(file.entries, LIMITS.entriesPerFile, '50,000 entries')}${nearness(file.bytes, LIMITS.bytesPerFile, '50 MiB')}
    </div>
    ${file.kind !== 'unreadable' && share(urls, filter, sizeOf(file.bytes))}
  </div>`
}

function losses({ atRisk, dropped }: VerdictCounts, filter: UrlFilter): Content {
  const parts = [
    atRisk > 0 && html`<span class="warning">${labelled(atRisk, { ...filter, verdict: 'at-risk' }, 'at risk')}</span> `,
    dropped > 0 && html`<span class="error">${labelled(dropped, { ...filter, verdict: 'dropped' }, 'dropped')}</span>`,
  ]
  return atRisk + dropped > 0 && html`<small>${parts}</small>`
}

function share(urls: VerdictCounts, filter: UrlFilter, size?: string): Markup {
  return html`<div class="share"><span>${counted(urls.listed, filter, 'URL')}</span> <small>${size}</small>${verdictBar(urls)}</div>`
}

/** A limit is news only when it is near. */
function nearness(value: number, limit: number, name: string): Content {
  const text = `${percentOf(value, limit)} of the ${name} that one file may hold`
  return value >= limit * NEAR_LIMIT && html`<small class="${value > limit ? 'error' : 'aside'}">${text}</small>`
}
