export const BASE = `
:root {
  --page: #f5f6f8; --card: #fff; --line: #e1e4ea; --track: #eaedf1; --tint: #f2f5fa;
  --text: #171c26; --muted: #566072; --accent: #1f56c3; --neutral: #8490a5; --column: #5583dd;
  --ok: #1f9d6b; --atRisk: #f0a91f; --dropped: #d23b3b;
  --error: #b42323; --error-tint: #fdeaea; --warning: #875200; --warning-tint: #fdf1d6; --info-tint: #e7eefc;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1218; --card: #181d26; --line: #2a313e; --track: #2a313e; --tint: #1f2734;
    --text: #e9ecf2; --muted: #a0aabb; --accent: #8fb4ff; --neutral: #7b879c; --column: #6592ea;
    --ok: #34b986; --atRisk: #f2b544; --dropped: #ee5f5f;
    --error: #ff9898; --error-tint: #3c1f24; --warning: #f4c566; --warning-tint: #382c14; --info-tint: #1d2b47;
  }
}
* { box-sizing: border-box; margin: 0 }
[hidden] { display: none !important }
body {
  max-width: 66rem; margin: auto; padding: 2.5rem 2rem; background: var(--page); color: var(--text);
  font: 1rem/1.5 system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif;
  overflow-wrap: anywhere; -webkit-text-size-adjust: 100%;
  -webkit-print-color-adjust: exact; print-color-adjust: exact;
}
a { color: var(--accent); text-underline-offset: .2em }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; border-radius: 4px }
code { font: .875em ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace }
small { font-size: .8125rem }
h1 { font-size: 2.125rem; line-height: 1.2; letter-spacing: -.02em }
h1 span { display: block; margin-bottom: .25rem; color: var(--accent); font-size: .8125rem; letter-spacing: .08em; text-transform: uppercase }
h2 { font-size: 1.3125rem; line-height: 1.25; letter-spacing: -.01em }
h3 { font-size: 1.0625rem; line-height: 1.35 }
header { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: .375rem 2rem }
header h1 { width: 100% }
header p span { white-space: nowrap }
header p, .lead, footer { color: var(--muted) }
nav { display: flex; flex-wrap: wrap; gap: 0 1.25rem; font-size: .9375rem }
nav a { padding: .25rem 0 }
nav a, .path a { text-decoration: none }
nav a:hover, .path a:hover { text-decoration: underline }
section { margin-top: 2.75rem; scroll-margin-top: 1rem }
footer { margin-top: 2.75rem; padding-top: 1.25rem; border-top: 1px solid var(--line); font-size: .8125rem }
summary { width: fit-content; padding: .5rem 0; color: var(--accent); font-size: .875rem; cursor: pointer }
.lead { margin-top: .25rem }
.card { margin-top: 1rem; padding: 1.5rem; background: var(--card); border: 1px solid var(--line); border-radius: 12px }
.tag { padding: .0625rem .5rem; border: 1px solid var(--line); border-radius: 1rem; color: var(--muted); font-size: .75rem; white-space: nowrap }
.error { color: var(--error) }
.warning { color: var(--warning) }
.notice { margin-top: 1.25rem; padding: .75rem 1rem; background: var(--warning-tint); border-radius: 8px }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap }
#scope ul { display: grid; gap: .375rem; padding-left: 1.125rem }
#scope h3 { margin: 1.25rem 0 .5rem; font-size: 1rem }
@media (max-width: 44rem) {
  body { padding: 1.5rem 1rem }
  h1 { font-size: 1.625rem }
  .card { padding: 1rem }
}
@media print {
  :root { --page: #fff; font-size: 12px }
  body { max-width: none; padding: 0 }
  nav, summary, #filter { display: none !important }
  ::details-content { content-visibility: visible }
  h2, .lead { break-after: avoid }
  .row, .finding, #summary, #dates { break-inside: avoid }
}
@media (forced-colors: active) { i { forced-color-adjust: none } }
`
