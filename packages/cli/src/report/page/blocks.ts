import type { Cell, View } from "../wording/format.js";
import { type Content, type Html, html } from "./html.js";

export interface Section {
  readonly id: string;
  readonly title: string;
  readonly body: Html;
}

export function paragraphs(...texts: readonly string[]): Html[] {
  return texts.map((text) => html`<p>${text}</p>\n`);
}

export function bullets(texts: readonly string[]): Content {
  return texts.length > 0 && html`<ul>${texts.map((text) => html`<li>${text}</li>\n`)}</ul>`;
}

/** A column's name, with a chance to break after each underscore. */
export function breakable(name: string): Html[] {
  return name.split(/(?<=_)/).map((part, at) => html`${at > 0 && html`<wbr>`}${part}`);
}

export function bar(share: number): Html {
  return html`<span class="bar"><span style="width:${(100 * share).toFixed(1)}%"></span></span>`;
}

function cell(content: Cell): Html {
  const {
    text,
    note,
    bar: share,
  } = typeof content === "string" ? ({ text: content } as Exclude<Cell, string>) : content;
  if (share !== undefined)
    return html`<span class="gauge">${bar(share)}<span>${text}</span></span>`;
  return html`${breakable(text)}${!!note && html`<small>${note}</small>`}`;
}

/** The first cell of each row is its heading, and the others are figures. */
export function table({ header, rows }: View, kind = ""): Content {
  return (
    rows.length > 0 &&
    html`<table class="${kind}">
<thead><tr>${header.map((title) => (title ? html`<th scope="col">${title}</th>` : html`<td></td>`))}</tr></thead>
<tbody>${rows.map(([first, ...rest]) => html`<tr><th scope="row">${cell(first)}</th>${rest.map((content) => html`<td>${cell(content)}</td>`)}</tr>\n`)}</tbody>
</table>`
  );
}

export function figure(title: string, caption: string, body: Content): Html {
  return html`<figure><figcaption><b>${title}</b> ${caption}</figcaption>\n${body}</figure>\n`;
}

/** Side by side where there is room. */
export function pair(...figures: readonly Content[]): Html {
  return html`<div class="pair">${figures}</div>\n`;
}
