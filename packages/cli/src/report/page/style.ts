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
html { scroll-padding-top: 4.5rem; }
body { margin: 0; background: var(--paper); color: var(--ink); font: 1rem/1.55 var(--sans); }
main { max-width: 60rem; margin: 0 auto; padding: 2rem 1.5rem 4rem; overflow-wrap: anywhere; }
h1, h2, .lead { font-family: var(--serif); font-weight: 400; line-height: 1.25; }
h1 { margin: 0; padding-bottom: .6rem; border-bottom: 2px solid var(--ink); font-size: 1.35rem; }
h2 { margin: 3rem 0 .8rem; padding-top: 1rem; border-top: 1px solid var(--ink); font-size: 1.7rem; }
h3 { margin: 2rem 0 .5rem; font-size: 1rem; }
p, ul { max-width: 44rem; margin: 0 0 .85rem; }
ul { padding-left: 1.1rem; }
li { margin-bottom: .3rem; }
.lead { max-width: none; font-size: 1.3rem; }
#answer h2 { margin: 1.2rem 0 .4rem; padding: 0; border: 0; color: var(--muted); font: 600 .9rem var(--sans); }
#answer .lead { font-size: 1.75rem; }
.aside, .fiction, .legend, figcaption { color: var(--muted); font-size: .84rem; }
.fiction { margin: .6rem 0 0; color: var(--accent); font-weight: 600; }
.caution { max-width: none; padding: .6rem .9rem; border-left: 3px solid var(--accent); background: var(--wash); }
.accent { color: var(--accent); }
.second { color: var(--second); }
nav { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: .1rem 1.3rem; padding: .55rem 0; border-bottom: 1px solid var(--rule); background: var(--paper); font-size: .86rem; }
a, summary, .more { color: var(--second); text-underline-offset: .2em; cursor: pointer; }
details { border-bottom: 1px solid var(--rule); }
details[open] { padding-bottom: .8rem; }
summary { padding: .55rem 0; font-size: .94rem; }

.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1rem 2.5rem; align-items: start; margin: 1.25rem 0 .5rem; }
figure { margin: 0; }
figcaption { margin-bottom: .4rem; }
figcaption b { color: var(--ink); font-size: .94rem; }
.plot { display: block; width: 100%; max-width: 27rem; height: auto; overflow: visible; font: 12px var(--sans); }
.legend { margin: .3rem 0 .8rem; }
.legend span { display: inline-block; margin-right: .8rem; }

.scroll { margin-bottom: 1rem; overflow-x: auto; }
table { width: 100%; max-width: 44rem; border-collapse: collapse; font-size: .86rem; line-height: 1.35; font-variant-numeric: tabular-nums; }
th, td { padding: .34rem 0 .34rem .8rem; border-bottom: 1px solid var(--rule); text-align: right; vertical-align: baseline; font-weight: 400; }
td { white-space: nowrap; }
tr > :first-child { padding-left: 0; text-align: left; }
thead tr > * { border-color: var(--muted); color: var(--muted); font-size: .78rem; vertical-align: bottom; }
thead th:not(:first-child), .grid th { overflow-wrap: break-word; }
small { display: block; color: var(--muted); font-size: .78rem; font-weight: 400; }
.answer td { font-size: 1.05rem; }
.answer td:nth-child(2) { font-weight: 700; }
.words { max-width: none; }
.words tr > * { text-align: left; white-space: normal; }
.words th { width: 36%; }
.gauge { display: inline-flex; align-items: center; gap: .3rem; }
.gauge > :last-child { min-width: 3em; }
.bar { position: relative; flex: none; width: 3rem; height: .6rem; background: var(--wash); print-color-adjust: exact; }
.above, .below { width: 4.5rem; }
.bar span { position: absolute; left: 0; height: 100%; background: var(--second); }
.above span { left: 50%; background: var(--accent); }
.below span { left: auto; right: 50%; }
.above::after, .below::after { content: ""; position: absolute; inset: -.2rem auto -.2rem 50%; border-left: 1px solid var(--muted); }

#search { width: min(100%, 22rem); margin-right: .8rem; padding: .45rem .6rem; border: 1px solid var(--muted); background: none; color: inherit; font: inherit; }
#matches { color: var(--muted); font-size: .86rem; }
.more { font-size: .9rem; }
#all:not(:checked) ~ .ranking tbody tr:nth-child(n+11):not(.searched *), .searched tbody tr:not(.match), .searched > :not(table) { display: none; }
.ranking { max-width: none; margin-top: .4rem; }
.ranking tr > * { text-align: left; }
.ranking td:first-child { color: var(--muted); }
.ranking thead th:first-child { white-space: nowrap; }
.ranking tbody th { font-weight: 600; }
.ranking td:last-child { width: 46%; font-size: .8rem; white-space: normal; }
.ranking p { margin: 0; padding-left: 1.1em; text-indent: -1.1em; }
.ranking i { color: var(--muted); font-style: normal; }

@media screen and (max-width: 52rem) {
  .pair { grid-template-columns: minmax(0, 1fr); }
}
@media screen and (max-width: 36rem) {
  main { padding: 1.25rem 1rem 3rem; }
  h1 { font-size: 1.1rem; }
  h2 { font-size: 1.45rem; }
  nav { column-gap: .9rem; font-size: .8rem; }
  .lead { font-size: 1.15rem; }
  #answer .lead { font-size: 1.35rem; }
  body { font-size: .94rem; }
  table { font-size: .8rem; }
  th, td { padding-left: .45rem; }
  td:has(small) { overflow-wrap: normal; white-space: normal; }
  tbody th { min-width: 4.5rem; }
  .gauge { flex-direction: column-reverse; align-items: end; gap: .2rem; }
  .bar { height: .4rem; }
  .ranking thead { display: none; }
  .ranking tr { display: grid; grid-template-columns: 2.6rem auto 1fr; gap: .1rem .8rem; padding: .5rem 0; border-top: 1px solid var(--rule); }
  .ranking tr > * { padding: 0; border: 0; white-space: normal; }
  .ranking td:first-child { grid-row: span 3; }
  .ranking th, .ranking td:last-child { grid-column: 2 / -1; width: auto; }
  .ranking td::before { color: var(--muted); }
  .ranking td:nth-child(3)::before { content: var(--score); }
  .ranking td:nth-child(4)::before { content: "In fact: "; }
}
@page { margin: 16mm 14mm; }
@media print {
  /* The smallest text is .78rem, which this keeps above 8 pt. */
  :root { color-scheme: light; --paper: #fff; font-size: 14px; }
  main { max-width: none; padding: 0; }
  nav, .controls, #all, .more { display: none; }
  summary { color: inherit; font-weight: 700; list-style: none; }
  ::details-content { content-visibility: visible; }
  .scroll { overflow: visible; }
  .bar { width: 2.6rem; }
  h2, h3, summary, figcaption, .lead, h3 + p { break-after: avoid; }
  #advice, figure, tr, .caution, .lead, .pair:not(:has(> :nth-child(3))) { break-inside: avoid; }
}
`;
