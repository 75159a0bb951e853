import type { Analysis } from "../analysis/analyse.js";
import { FICTION, sectionsOf } from "../sections/sections.js";
import { blockHtml } from "./blocks.js";
import { html, trusted } from "./html.js";
import { SEARCH, SEARCH_HASH } from "./search.js";
import { STYLE } from "./style.js";

/** Only the search runs, and nothing is fetched. The empty icon keeps a browser from asking for one. */
const POLICY = `default-src 'none'; script-src '${SEARCH_HASH}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;

/** The report as one HTML file that needs nothing else. */
export function renderPage(analysis: Analysis): string {
  const { title, isFictional } = analysis.report.about;
  const sections = sectionsOf(analysis);
  const fiction = isFictional && html`<p class="fiction">${FICTION}</p>`;
  return html`<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="generator" content="Sepal">
<meta http-equiv="Content-Security-Policy" content="${trusted(POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${trusted(STYLE)}</style>
</head>
<body>
<main>
<header><h1>${title}</h1>${fiction}</header>
<nav aria-label="Contents">${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a> `)}</nav>
${sections.map(({ id, title, body }) => html`<section id="${id}"><h2>${title}</h2>\n${blockHtml(body)}</section>\n`)}
${fiction}
</main>
<script type="module">${trusted(SEARCH)}</script>
</body>
</html>
`.toString();
}
