import { countOf } from '../../model/text.ts'
import { UNLISTED_VERDICTS, type UrlVerdict } from '../../sitemap/record/rows.ts'
import { counted } from '../view/phrase.ts'
import { VERDICTS } from './labels.ts'
import { type Content, html, section } from './markup.ts'
import { countRows, type PackedRows } from './row-packer.ts'

/** The dead, delisted and unlisted URLs, with the clicks that they had. */
export function unlisted(rows: PackedRows): Content {
  const verdicts = (Object.keys(VERDICTS) as UrlVerdict[]).filter((verdict) =>
    UNLISTED_VERDICTS.some((each) => each === verdict),
  )
  const tiles = verdicts.flatMap((verdict) => {
    const { name, ofOne } = VERDICTS[verdict]
    const { all, clicks } = countRows(rows, { verdict })
    if (all === 0) return []
    return html`<li>
      <span class="pill ${verdict}">${name}</span>
      <p><b>${counted(all, { verdict, order: clicks > 0 ? 'clicks' : '' }, 'URL')}</b>${clicks > 0 && ` had ${countOf(clicks, 'click')}`}</p>
      <small>${ofOne}</small>
    </li>`
  })
  const lead = 'These are not among the listed URLs.'
  return (
    tiles.length > 0 && section('unlisted', 'Outside the sitemap', lead, html`<ul class="card tiles">${tiles}</ul>`)
  )
}
