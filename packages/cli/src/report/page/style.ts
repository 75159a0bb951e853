export const STYLE = `
:root {
  color-scheme: light dark;
  --paper: #fdfcfa; --ink: #1f2328; --muted: #5f666e; --rule: #dedbd4; --wash: #f4f1ea;
  --accent: #a8420f; --second: #1c6498;
  --serif: Charter, "Bitstream Charter", "Sitka Text", Cambria, Georgia, "Liberation Serif", serif;
  --sans: -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Helvetica, Arial, sans-serif;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --paper: #16181b; --ink: #e6e4df; --muted: #a0a5ab; --rule: #363a40; --wash: #22252a;
    --accent: #f2a06b; --second: #7dbbe8;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--paper); color: var(--ink); font: 1rem/1.55 var(--sans); }
main { max-width: 60rem; margin: 0 auto; padding: 2.75rem 1.5rem 4rem; overflow-wrap: anywhere; }
h1, h2, .lead { font-family: var(--serif); font-weight: 400; line-height: 1.2; }
h1 { margin: 0; padding-bottom: .6rem; border-bottom: 2px solid var(--ink); font-size: 1.35rem; }
h2 { margin: 3.5rem 0 1rem; padding-top: 1rem; border-top: 1px solid var(--ink); font-size: 1.7rem; }
h3 { margin: 2.25rem 0 .6rem; font-size: 1rem; }
p, ul { max-width: 44rem; margin: 0 0 .85rem; }
ul { padding-left: 1.1rem; }
li { margin-bottom: .3rem; }
.lead { max-width: none; margin: 1.6rem 0 .8rem; font-size: 1.8rem; }
.aside, .fiction, .legend, figcaption, small { color: var(--muted); font-size: .82rem; }
.fiction { margin: .6rem 0 0; color: var(--accent); font-weight: 600; }
.caution { max-width: none; padding: .6rem .9rem; border-left: 3px solid var(--accent); background: var(--wash); }
.accent { color: var(--accent); }
.second { color: var(--second); }
nav { display: flex; flex-wrap: wrap; gap: .3rem 1.5rem; margin-top: 1.5rem; font-size: .9rem; }
a { color: var(--second); text-underline-offset: .2em; }

.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1.75rem 2.5rem; align-items: start; margin: 1.25rem 0; }
h3 + .pair { margin-top: 0; }
figure { margin: 0; }
figcaption { margin-bottom: .5rem; }
figcaption b { color: var(--ink); }
.plot { display: block; width: 100%; max-width: 27rem; height: auto; overflow: visible; font: 11px var(--sans); }
.legend { margin: .3rem 0 .8rem; }
.legend span { display: inline-block; margin-right: .8rem; }

table { width: 100%; max-width: 44rem; border-collapse: collapse; font-size: .86rem; line-height: 1.35; font-variant-numeric: tabular-nums; }
th, td { padding: .38rem 0 .38rem .8rem; border-bottom: 1px solid var(--rule); text-align: right; vertical-align: baseline; font-weight: 400; }
td { white-space: nowrap; }
tr > :first-child { padding-left: 0; text-align: left; }
thead tr > * { border-color: var(--muted); color: var(--muted); font-size: .76rem; vertical-align: bottom; }
thead th:not(:first-child) { overflow-wrap: break-word; }
small { display: block; font-size: .74rem; font-weight: 400; }
.answer td { font-size: 1.05rem; }
#answer td:nth-child(2) { font-weight: 700; }
.gauge { display: inline-flex; align-items: center; gap: .4rem; }
.gauge > :last-child { min-width: 3.1em; }
.bar { flex: none; width: 6rem; height: .45rem; background: var(--wash); print-color-adjust: exact; }
.bar span { display: block; height: 100%; background: var(--second); }
.features .bar, .ranking .bar { width: 2.6rem; }
.features tr > * { padding-block: .22rem; }

.ranking { max-width: none; }
.ranking tr > * { text-align: left; white-space: normal; }
.ranking td:first-child { color: var(--muted); white-space: nowrap; }
.ranking thead th:first-child { white-space: nowrap; }
.ranking tbody th { font-weight: 600; }
.ranking td:last-child { width: 38%; font-size: .78rem; }
.ranking td:last-child div { display: grid; grid-template-columns: 3em 1fr; }
.ranking .gauge { white-space: nowrap; }
.ranking i { color: var(--muted); font-style: normal; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .4rem 1.5rem; font-size: .9rem; }
dt { color: var(--muted); }
dd { margin: 0; }

@media screen and (max-width: 52rem) {
  .pair { grid-template-columns: minmax(0, 1fr); }
  .pair > p { margin-bottom: -.75rem; }
}
@media screen and (max-width: 36rem) {
  main { padding: 1.25rem 1rem 3rem; }
  h1 { font-size: 1.1rem; }
  h2 { font-size: 1.45rem; }
  .lead { margin: 1rem 0 .6rem; font-size: 1.5rem; }
  body { font-size: .94rem; }
  table { font-size: .8rem; }
  thead tr > * { font-size: .7rem; }
  figure thead tr > :first-child { width: 42%; }
  .gauge { flex-direction: column-reverse; align-items: end; gap: .1rem; }
  .bar, .features .bar { width: 3rem; height: .25rem; }
  .ranking .gauge { flex-direction: row; align-items: center; gap: .4rem; }
  .ranking thead { display: none; }
  .ranking tr { display: grid; grid-template-columns: 1.7rem 1fr auto; column-gap: .5rem; padding: .5rem 0; border-top: 1px solid var(--rule); }
  .ranking tr > * { padding: 0; border: 0; }
  .ranking td:nth-child(3), .ranking td:last-child { grid-column: 2 / -1; width: auto; }
  .ranking td:nth-child(3)::before { content: attr(data-label); color: var(--muted); }
  .ranking td:nth-child(4) { grid-area: 1 / 3; }
  dl { grid-template-columns: 1fr; gap: 0; }
  dd { margin-bottom: .5rem; }
}
@page { margin: 16mm 14mm; }
@media print {
  :root { color-scheme: light; --paper: #fff; font-size: 12px; }
  main { max-width: none; padding: 0; }
  nav { display: none; }
  h2, h3, figcaption { break-after: avoid; }
  figure, tr, dl, .caution { break-inside: avoid; }
}
`;
