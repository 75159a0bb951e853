import type { Analysis } from "../analysis/analyse.js";
import { FICTION } from "../wording/answer.js";
import { html, trusted } from "./html.js";
import { answer, sectionsOf } from "./sections.js";
import { STYLE } from "./style.js";

/** No script runs and nothing is fetched. The empty icon keeps a browser from asking for one. */
const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/** The report as one HTML file that needs nothing else. */
export function renderPage({ report, supplement }: Analysis): string {
  const { title, isFictional } = report.about;
  const sections = sectionsOf(report, supplement?.page(report));
  const fiction = isFictional && html`<p class="fiction">${FICTION}</p>`;
  return html`<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${trusted(STYLE)}</style>
</head>
<body>
<main>
<header><h1>${title}</h1>${fiction}</header>
<section id="answer" aria-label="The answer">${answer(report)}</section>
<nav aria-label="Contents">${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a> `)}</nav>
${sections.map(({ id, title, body }) => html`<section id="${id}"><h2>${title}</h2>\n${body}</section>\n`)}
${fiction}
</main>
</body>
</html>
`.toString();
}
