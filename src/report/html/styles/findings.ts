export const FINDINGS = `
#filter, fieldset { display: flex; flex-wrap: wrap; gap: .5rem }
#filter { justify-content: space-between; margin-top: 1rem }
fieldset { padding: 0; border: 0 }
#filter label, #filter [type=search] { padding: .4375rem .875rem; background: var(--card); border: 1px solid var(--neutral); border-radius: 2rem; color: inherit; font: inherit; font-size: .875rem }
#filter label { position: relative; cursor: pointer }
#filter label:has(:checked) { background: var(--text); border-color: var(--text); color: var(--card) }
#filter label:has(:focus-visible) { outline: 2px solid var(--accent); outline-offset: 2px }
#filter [type=radio] { position: absolute; inset: 0; width: 100%; height: 100%; opacity: 0; cursor: pointer }
#filter [type=search] { flex: 0 1 18rem; min-width: 0 }
::placeholder { color: var(--muted); opacity: 1 }
#shown { color: var(--muted); font-size: .875rem }
#shown:not(:empty) { margin-top: .75rem }
.finding { display: flex; flex-direction: column; padding-block: 1.25rem 1rem; font-size: .9375rem }
.finding h3 { margin-bottom: .25rem }
.finding h4 { margin: 1rem 0 .25rem; color: var(--muted); font-size: .75rem }
.finding ul { padding: 0; list-style: none; font-size: .875rem }
.finding li { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 1rem; padding: .25rem 0; border-top: 1px solid var(--line) }
.finding li small { color: var(--muted) }
.finding li small a { color: inherit }
.finding li a { display: inline-block; padding-block: .125rem }
.detail { width: 100%; font-size: .8125rem }
.labels { display: flex; flex-wrap: wrap; order: -1; align-items: baseline; gap: .25rem .625rem; margin-bottom: .625rem; font-size: .875rem }
.labels code { margin-left: auto; color: var(--muted) }
.pill { padding: .125rem .625rem; border-radius: 1rem; font-size: .75rem; font-weight: 700 }
.pill.error { background: var(--error-tint) }
.pill.warning { background: var(--warning-tint) }
.pill.info { background: var(--info-tint); color: var(--accent) }
.fix { display: flex; gap: .75rem; margin-top: .75rem; padding: .625rem .875rem; background: var(--tint); border-radius: 8px }
.fix b { flex: none; color: var(--accent) }
.basis { margin-top: .375rem; color: var(--muted); font-size: .8125rem }
@media (max-width: 44rem) {
  #filter [type=search] { flex: 1 0 100%; font-size: 1rem }
  .fix { display: block }
  #filter label { padding-inline: .75rem }
}
@media (forced-colors: active) { #filter label:has(:checked) { border-width: 3px } }
`
