export const STYLES = `
:root {
  --page: #f5f6f8; --card: #fff; --line: #e1e4ea; --track: #eaedf1; --tint: #f2f5fa;
  --text: #171c26; --muted: #566072; --accent: #1f56c3; --neutral: #8490a5; --column: #5583dd;
  --ok: #1f9d6b; --atRisk: #f0a91f; --dropped: #d23b3b;
  --error: #b42323; --error-tint: #fdeaea; --warning: #875200; --warning-tint: #fdf1d6; --info-tint: #e7eefc;
  --good: #116644; --good-tint: #dff3ea;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1218; --card: #181d26; --line: #2a313e; --track: #2a313e; --tint: #1f2734;
    --text: #e9ecf2; --muted: #a0aabb; --accent: #8fb4ff; --neutral: #7b879c; --column: #6592ea;
    --ok: #34b986; --atRisk: #f2b544; --dropped: #ee5f5f;
    --error: #ff9898; --error-tint: #3c1f24; --warning: #f4c566; --warning-tint: #382c14; --info-tint: #1d2b47;
    --good: #74dcb1; --good-tint: #153328;
  }
}
* { box-sizing: border-box; margin: 0 }
[hidden], :root:not(.scripted) .scripted-only, .scripted .unscripted { display: none !important }
body {
  max-width: 70rem; margin: auto; padding: 2rem; background: var(--page); color: var(--text);
  font: 1rem/1.5 system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif;
  overflow-wrap: anywhere; -webkit-text-size-adjust: 100%;
  -webkit-print-color-adjust: exact; print-color-adjust: exact;
}
a:where([href]) { color: var(--accent); text-underline-offset: .2em }
a.count { color: inherit; text-decoration-color: var(--accent); text-decoration-thickness: 1px; white-space: nowrap }
a.count[href]:hover { color: var(--accent) }
h2 .count { text-decoration-color: var(--neutral) }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; border-radius: 4px }
section:focus-visible { outline: 0 }
h2, h3 { text-wrap: pretty }
.technical code { white-space: nowrap }
code { font: .9em ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace }
small, .aside { font-size: .8125rem }
h1 { font-size: 2rem; line-height: 1.2; letter-spacing: -.02em }
h2 { font-size: 1.3125rem; line-height: 1.25; letter-spacing: -.01em }
h3 { font-size: 1.0625rem; line-height: 1.35 }
.eyebrow { display: block; margin-bottom: .25rem; color: var(--muted); font-size: .75rem; font-weight: 700; letter-spacing: .07em; text-transform: uppercase }
header { display: grid; grid-template-columns: 1fr auto; align-items: baseline; gap: .25rem 2rem; font-size: .9375rem }
header .eyebrow { color: var(--accent) }
.about { align-self: end }
.about span, time { white-space: nowrap }
header p, .lead, .aside, footer { color: var(--muted) }
nav { display: flex; flex-wrap: wrap; justify-content: end; gap: 0 1.125rem }
nav a { padding: .25rem 0 }
nav a, .path a, .places a, h3 a { text-decoration: none }
a[href]:hover { text-decoration: underline }
section { margin-top: 2.75rem }
[id] { scroll-margin-top: 1rem }
footer { margin-top: 2.75rem; padding-top: 1.25rem; border-top: 1px solid var(--line); font-size: .8125rem }
summary { width: fit-content; padding: .5rem 0; color: var(--accent); font-size: .875rem; cursor: pointer }
button, select, input { color: inherit; font: inherit }
button { padding: 0; background: none; border: 0; text-align: start; cursor: pointer }
table { width: 100%; border-collapse: collapse; font-size: .875rem }
th, td { padding: .5rem 1rem .5rem 0; border-top: 1px solid var(--line); font-weight: 400; text-align: start; vertical-align: baseline }
tr > :last-child { padding-right: 0 }
thead th { border: 0; color: var(--muted); font-size: .75rem; font-weight: 600; overflow-wrap: normal }
.number { text-align: end; font-variant-numeric: tabular-nums; overflow-wrap: normal }
.lead { margin-top: .25rem }
.card { margin-top: 1rem; padding: 1.5rem; background: var(--card); border: 1px solid var(--line); border-radius: 12px }
.button { display: inline-block; padding: .375rem .875rem; border: 1px solid var(--neutral); border-radius: 8px; color: var(--text); font-size: .875rem; font-weight: 600; text-decoration: none }
.button:hover { background: var(--tint); text-decoration: none }
.button[aria-disabled=true] { opacity: .5; cursor: default }
a.button { background: var(--accent); border-color: var(--accent); color: var(--card) }
.finding a.button { background: none; color: var(--accent) }
.actions { display: flex; flex-wrap: wrap; gap: .5rem; margin-top: .875rem }
.tag { padding: .0625rem .5rem; border: 1px solid var(--line); border-radius: 1rem; color: var(--muted); font-size: .75rem; white-space: nowrap }
.tag.new { border-color: currentColor; color: var(--accent) }
.tag.fixed { border-color: currentColor; color: var(--good) }
.error { color: var(--error) }
.warning { color: var(--warning) }
.pill { padding: .125rem .625rem; background: var(--track); border-radius: 1rem; font-size: .75rem; font-weight: 700; white-space: nowrap }
.pill.error, .pill.dead, .pill.dropped { background: var(--error-tint); color: var(--error) }
.pill.warning, .pill.at-risk { background: var(--warning-tint); color: var(--warning) }
.pill.info, .pill.unlisted { background: var(--info-tint); color: var(--accent) }
.pill.confirmed { background: var(--good-tint); color: var(--good) }
.fix { display: flex; gap: .75rem; margin-top: .75rem; padding: .625rem .875rem; background: var(--tint); border-radius: 8px }
.fix > b { flex: none; color: var(--accent) }
.fix small { display: block; margin-top: .125rem; color: var(--muted) }
.stake { margin-top: .25rem }
.notice { margin-top: 1rem; padding: .75rem 1rem; background: var(--warning-tint); border-radius: 8px; font-size: .9375rem }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap }
.sentences { display: grid; gap: .375rem; padding-left: 1.125rem; font-size: .9375rem }
.bar { display: flex; gap: 2px; height: 1.25rem; overflow: hidden; border-radius: 5px }
.bar:empty, i.missed { background: var(--track) }
.bar i { min-width: 4px }
i.confirmed { background: var(--ok) }
i.warned { background: repeating-linear-gradient(135deg, var(--ok) 0 3px, var(--atRisk) 3px 6px) }
i.unchecked { background: var(--neutral) }
i.atRisk, i.lost { background: var(--atRisk) }
i.dropped { background: var(--dropped) }
i.reached { background: var(--column) }
i.unknown { background: repeating-linear-gradient(135deg, var(--neutral) 0 1px, transparent 1px 6px) }
#scope h3 { margin: 1.25rem 0 .5rem; font-size: 1rem }

#summary { --tone: var(--neutral); margin-top: 1rem; padding: 1.75rem; position: relative; overflow: hidden }
#summary::before { content: ""; position: absolute; inset: 0 0 auto; border-top: 4px solid var(--tone) }
#summary.bad { --tone: var(--dropped) }
#summary.doubtful { --tone: var(--atRisk) }
#summary.good { --tone: var(--ok) }
#summary h2 { font-size: 1.75rem }
#summary > .aside { margin-top: 1rem }
.halves, .whole { margin-top: 1.25rem; padding-top: 1.25rem; border-top: 1px solid var(--line) }
.halves { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 1.5rem 3rem }
.cause h3 { margin-bottom: .25rem; font-size: 1.1875rem }
.cause h3 a { color: inherit }
.buckets .bar { margin: .5rem 0 .75rem }
.buckets dl { display: grid; gap: .5rem 3rem }
.whole dl { grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)) }
.buckets dl div { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline }
.buckets dt { font-weight: 600 }
.figure .count, .bars .count, .numbers .count, .histogram .count, .name small a { display: inline-block; min-width: 1.5rem; min-height: 1.5rem }
.figure { text-align: end }
.bars small .count { min-height: 0; padding-block: .25rem }
.swatch { display: inline-block; width: .75rem; height: .75rem; margin-right: .5rem; border-radius: 3px }
.figure b { margin-left: .375rem; font-size: 1.1875rem; line-height: 1.25 }
.figure span, .meaning { color: var(--muted); font-size: .8125rem }
.meaning { width: 100%; padding-left: 1.25rem }
.meaning b { display: block; font-weight: 600 }
.none, .none dt, .none .figure b { color: var(--muted); font-weight: 400 }
.none .swatch { opacity: .35 }

.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 0 1rem; font-size: .9375rem }
.pair ul { padding: 0; list-style: none }
.pair li, .pair p { margin-top: .625rem }
.pair small { display: block; color: var(--muted) }
.pair a { display: inline-block; min-height: 1.5rem }

.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 12rem), 1fr)); gap: 1.25rem 2rem; list-style: none }
.tiles p { margin-block: .375rem .125rem; font-size: .875rem }
.tiles b { font-size: 1.1875rem }
.tiles small { display: block; color: var(--muted) }

.finding { display: flex; flex-direction: column; padding-block: 1.25rem 1rem; font-size: .9375rem }
.finding:target { border-color: var(--accent) }
.finding h3 { margin-bottom: .25rem }
.finding h4 { margin: .875rem 0 .125rem; color: var(--muted); font-size: .75rem }
.labels { display: flex; flex-wrap: wrap; order: -1; align-items: baseline; gap: .25rem .625rem; margin-bottom: .625rem; font-size: .875rem }
.places { padding: 0; list-style: none; font-size: .875rem }
.places li { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 1rem }
.places li > :first-child { min-width: 1.5rem; padding-block: .125rem }
.detail { color: var(--muted); font-size: .8125rem }
.technical { margin-top: 1rem; padding-top: .75rem; border-top: 1px solid var(--line); color: var(--muted); font-size: .8125rem }

.bars { display: grid; gap: .625rem; padding: 0; list-style: none }
.bars li { display: grid; grid-template-columns: 15rem 5.5rem 1fr 11rem; align-items: center; gap: .125rem 1rem }
.bars li > b { text-align: end }
.funnel { margin-bottom: 1.25rem }
.fetches .bars { gap: .25rem; font-size: .875rem }
.fetches .bar { height: .75rem }
.fetches h4 { margin: 1rem 0 .25rem; color: var(--muted); font-size: .75rem }
.bars small { display: flex; flex-wrap: wrap; gap: 0 .625rem; color: var(--muted); line-height: 1.25 }
#evidence .sentences { margin-bottom: .5rem; font-size: .875rem }
.numbers { max-height: 26rem; overflow: auto }
.numbers tbody th { min-width: 8rem }
.numbers thead .number::first-letter { text-transform: uppercase }
figure { margin-top: 1rem }
figcaption { font-size: .875rem }
figcaption small { margin-left: .375rem; color: var(--muted) }
.columns { display: flex; align-items: end; gap: min(2px, .2vw); height: 2.25rem; margin-top: .25rem; border-bottom: 1px solid var(--neutral) }
.columns i { flex: 1; background: var(--neutral); border-radius: 2px 2px 0 0 }
figure:first-of-type .columns { height: 7rem }
figure:first-of-type .columns i { background: var(--column) }
.axis { display: flex; justify-content: space-between; margin-top: .25rem; color: var(--muted); font-size: .75rem }

.trends { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 19rem), 1fr)); gap: 1.5rem 2.5rem }
.trends > p { grid-column: 1 / -1 }
.trends figure { display: grid; grid-template: 1fr auto auto / auto minmax(0, 1fr); column-gap: .625rem; margin: 0; break-inside: avoid }
.trends figcaption { display: flex; flex-wrap: wrap; grid-column: span 2; justify-content: space-between; align-content: start; align-items: baseline; font-weight: 600 }
.trends figcaption b { font-size: 1.1875rem; line-height: 1.25 }
.trends figcaption small { width: 100%; margin: 0 0 1rem; font-weight: 400 }
.scale { display: grid; align-content: space-between; color: var(--muted); font-size: .75rem; line-height: 0; text-align: end; white-space: nowrap }
.trends svg { width: 100%; height: 7rem; overflow: visible; color: var(--column) }
.faults svg { color: var(--dropped) }
.trends path { fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; vector-effect: non-scaling-stroke }
.trends .grid { stroke: var(--line); stroke-width: 1 }
.trends .learnt { stroke: var(--muted); stroke-dasharray: 0 4 }
.trends .dot { stroke-width: 6 }
.trends .axis { grid-column: 2 }
.changes { margin-top: .75rem; padding: 0; list-style: none; font-size: .9375rem }
.changes li { display: grid; grid-template-columns: minmax(0, 1fr) 7.5rem minmax(0, 3fr); align-items: baseline; justify-items: start; gap: .125rem 1rem; padding: .625rem 0; border-top: 1px solid var(--line); break-inside: avoid }
.changes a { min-height: 1.5rem; font-weight: 600 }
.changes small { display: block; color: var(--muted) }
@media screen and (max-width: 44rem) {
  .changes li { grid-template-columns: minmax(0, 1fr) auto }
  .changes p { grid-column: span 2 }
}

#filter { display: flex; flex-wrap: wrap; gap: .75rem }
#filter label { display: grid; flex: 1 1 13rem; grid-template-columns: minmax(0, 1fr); gap: .25rem; color: var(--muted); font-size: .8125rem; font-weight: 600 }
#filter label:has(option:only-child) { display: none }
#filter .words { flex-basis: 100% }
#filter select:has(:checked:not([value=""])) { border-color: var(--accent); font-weight: 600 }
select, input { height: 2.25rem; padding: 0 .5rem; background: var(--card); border: 1px solid var(--neutral); border-radius: 8px; color: var(--text); font-size: .875rem; font-weight: 400; text-overflow: ellipsis }
input { height: 2.75rem; padding: 0 .75rem; font-size: 1rem }
::placeholder { color: var(--muted); opacity: 1 }
.toolbar { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem .75rem; min-height: 2.25rem; margin-top: 1rem; font-size: .875rem }
.toolbar p { margin-right: auto }
#count { font-weight: 600 }
#clear { padding: .375rem 0 }
#top-pager { display: flex; gap: .75rem }
#urls:not(.filtered) #clear { display: none }
[aria-busy=true] #table { opacity: .5; transition: opacity .1s .2s }
#table tbody th { width: 30% }
#table th button { position: relative; min-width: 2.5rem; padding: .125rem 0 .125rem 1rem; color: var(--accent); user-select: text }
#table th button::before { content: ""; position: absolute; top: .6rem; left: 0; width: .375rem; height: .375rem; border: solid; border-width: 0 1.5px 1.5px 0; rotate: -45deg }
#table th [aria-expanded=true]::before { rotate: 45deg }
#table tbody tr > * { padding-block: .375rem }
.reasons { width: 36%; font-size: .8125rem }
.opened td { border: 0 }
.answer, .opened .facts { padding: 1rem; background: var(--tint); border-radius: 8px; font-size: .875rem }
.answer { margin-top: 1rem; border: 1px solid var(--line) }
.answer h3 { margin-bottom: .375rem; font-size: 1rem }
.answer h3 .pill { margin-right: .25rem; border: 1px solid; vertical-align: .1em }
.answer :is(.facts, .notice) + h3, .answer > p + p { margin-top: 1rem }
.answer .notice { margin: 0 }
.answer ul, .facts ul { display: grid; gap: .375rem; margin-top: .5rem; padding-left: 1.125rem }
.facts dl { columns: 25rem; margin-top: .75rem }
.facts dl div { display: grid; grid-template-columns: 9.5rem minmax(0, 1fr); column-gap: .5rem; align-items: baseline; min-height: 1.5rem; break-inside: avoid }
.facts dd a { display: block; width: fit-content; min-width: 1.5rem; min-height: 1.5rem }
.facts dt { color: var(--muted) }

.tree { padding-block: .5rem; font-size: .875rem }
.tree ul { padding: 0; list-style: none }
.tree li > ul { margin-left: .375rem; padding-left: 1rem; border-left: 1px solid var(--line) }
.tree summary { width: auto; border-top: 1px solid var(--line) }
.row { display: grid; grid-template-columns: minmax(0, 1fr) 18rem; align-items: center; gap: .375rem 1.75rem; padding: .625rem 0; border-top: 1px solid var(--line) }
.tree > ul > li:first-child > .row { border: 0 }
.name .path { margin-right: .25rem; font-weight: 600 }
.name small { display: block }
.name small > a { text-decoration-color: var(--neutral) }
.name small span { margin-right: .625rem; white-space: nowrap }
.share { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: .1875rem }
.share a, .path a { display: inline-block; min-height: 1.5rem }
.share small { color: var(--muted) }
.share .bar { width: 100%; height: .375rem }

.histogram { display: grid; gap: .25rem; list-style: none; font-size: .8125rem }
.histogram li { display: grid; grid-template-columns: 4.5rem 1fr; align-items: center }
.period { color: var(--muted); white-space: nowrap }
.column { display: flex; align-items: center; gap: .375rem }
.column b { font-weight: 400; white-space: nowrap }
.column i { flex: none; width: calc((100% - 4.5rem) * var(--size) + 2px); height: .875rem; background: var(--column); border-radius: 0 3px 3px 0 }
.earlier .column i { background: var(--neutral) }
.future .column i { background: var(--atRisk) }
@media (min-width: 60rem), print {
  .histogram { display: flex; justify-content: center; gap: 0; font-size: .75rem }
  .histogram li { display: flex; flex: 1; flex-direction: column-reverse; justify-content: flex-end; align-items: stretch; min-width: 0; max-width: 8rem; text-align: center }
  .column { flex-direction: column-reverse; gap: .125rem; height: 11.5rem; border-bottom: 1px solid var(--neutral) }
  .column i { width: 70%; height: calc(10rem * var(--size) + 2px); border-radius: 3px 3px 0 0 }
  .wide .column b { font-size: .625rem }
  .period { padding-top: .375rem }
  .year { display: block; color: var(--text); font-weight: 600 }
  .again { opacity: 0 }
}

@media screen and (max-width: 54rem) {
  header, .halves, .pair { grid-template-columns: minmax(0, 1fr) }
  nav { justify-content: start }
  .fetches .bars { gap: .75rem }
  .bars li { grid-template-columns: 1fr auto }
  .bars .bar, .bars small { grid-column: span 2 }
}
@media screen and (max-width: 44rem) {
  body { padding: 1rem .75rem }
  header { gap: .125rem; padding-inline: .25rem; font-size: .8125rem }
  nav { column-gap: .875rem }
  h1 { font-size: 1.5rem }
  .card, #summary { padding: 1rem }
  #summary { margin-top: .5rem; font-size: .9375rem }
  #summary .lead { font-size: .8125rem }
  #summary h2 { font-size: 1.3125rem }
  .cause h3 { font-size: 1.0625rem }
  .halves, .whole { margin-top: .75rem; padding-top: .75rem }
  .fix { display: block }
  select { font-size: 1rem }
  #filter label { flex-basis: 7.5rem }
  #filter label:has(:checked:not([value=""])) { flex-basis: 100% }
  #range { width: 100% }
  .stacks { max-height: none }
  .stacks :is(table, thead, tbody) { display: block }
  .stacks tr { display: flex; flex-wrap: wrap; padding: .25rem 0; border-top: 1px solid var(--line) }
  .stacks tr > * { flex: 1 0 3.25rem; padding: 0; border: 0; font-size: .75rem }
  .stacks tr > :first-child { flex-basis: 100%; font-weight: 600 }
  #pager label { margin-right: auto }
  #table thead, #table td:empty { display: none }
  #table :is(table, tbody) { display: block; margin-top: .5rem }
  #table tr { display: flex; flex-wrap: wrap; gap: .125rem .75rem; padding: .5rem 0; border-top: 1px solid var(--line) }
  #table tbody tr > * { padding: 0; border: 0 }
  #table tbody th, #table .reasons, .opened td { width: 100% }
  #table tbody tr:not(.opened) > :is(:nth-child(2), .reasons) { padding-left: 1rem }
  #table .reasons { order: 1 }
  #table .opened { padding-top: 0; border: 0 }
  #table .number::before { content: attr(data-name) ": "; color: var(--muted); font-size: .8125rem }
  .answer, .opened .facts { padding: .75rem }
  .facts dl div { grid-template-columns: 7.5rem minmax(0, 1fr); font-size: .8125rem }
  .tree li > ul { margin-left: 0; padding-left: .75rem }
  .row { grid-template-columns: minmax(0, 1fr) }
}
@media print {
  :root { --page: #fff; font-size: 12px }
  body { max-width: none; padding: 0 }
  a { text-decoration: none }
  .intro { grid-column: span 2 }
  nav, .actions, button.button, #clear, #pager label, summary, .screen-only, #urls:not(.filtered) { display: none !important }
  ::details-content { content-visibility: visible }
  .numbers { max-height: none; overflow: visible }
  section { margin-top: 2rem }
  h2, .lead { break-after: avoid }
  tr, .row, .finding, .fetches, .funnel, .pair, #summary, #dates, #scope { break-inside: avoid }
}
@media (forced-colors: active) { i { forced-color-adjust: none } }
`
