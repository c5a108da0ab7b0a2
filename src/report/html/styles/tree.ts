export const TREE = `
.tree { padding-block: .5rem; font-size: .875rem }
.tree ul { padding: 0; list-style: none }
.tree li > ul { margin-left: .375rem; padding-left: 1rem; border-left: 1px solid var(--line) }
.tree summary { width: auto; border-top: 1px solid var(--line) }
.row { display: grid; grid-template-columns: minmax(0, 1fr) 12rem 8.5rem 8.5rem; align-items: center; gap: .5rem 1.75rem; padding: .625rem 0; border-top: 1px solid var(--line) }
.head { border: 0; color: var(--muted); font-size: .75rem; font-weight: 600 }
.name .path { margin-right: .25rem; font-weight: 600 }
.name small { display: block }
.name small span { margin-right: .375rem; white-space: nowrap }
.aside { grid-column: span 2; color: var(--muted); font-size: .8125rem }
.meter { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: .1875rem .25rem }
.meter > span + span, .meter small { color: var(--muted); font-size: .8125rem }
.meter small { position: absolute; opacity: 0 }
.meter > i { width: 100%; height: .375rem; overflow: hidden; background: var(--track); border-radius: 3px }
.meter > i > i { display: flex; min-width: 3px; height: 100%; background: var(--neutral) }
.near > i > i { background: var(--atRisk) }
.over > i > i { background: var(--dropped) }
.near > span + span { color: var(--warning); font-weight: 600 }
.over > span + span { color: var(--error); font-weight: 600 }
@media screen and (max-width: 54rem) {
  .head { display: none }
  .head + ul > li:first-child > .row { border: 0 }
  .tree li > ul { margin-left: 0; padding-left: .75rem }
  .row { grid-template-columns: 1fr 1fr; gap: .5rem 1rem; padding: .75rem 0 }
  .name, .share { grid-column: span 2 }
  .meter small { position: static; width: 100%; margin-bottom: -.25rem; opacity: 1; font-size: .75rem }
}
`
