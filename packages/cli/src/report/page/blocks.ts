import { type Block, type Cell, type Part, partsOf, type RichCell, type View } from "../blocks.js";
import { type Html, html } from "./html.js";

/** A column's name, with a chance to break after each underscore. */
function breakable(name: string): Html[] {
  return name.split(/(?<=_)/).map((part, at) => html`${at > 0 && html`<wbr>`}${part}`);
}

function cell(content: Cell): Html {
  const { text, note, bar, lean }: RichCell =
    typeof content === "string" ? { text: content } : content;
  const size = bar ?? (lean === undefined ? undefined : Math.abs(lean) / 2);
  if (size === undefined) return html`${breakable(text)}${!!note && html`<small>${note}</small>`}`;
  const side = lean === undefined ? "" : lean < 0 ? " below" : " above";
  return html`<span class="gauge"><span class="bar${side}"><span style="width:${(100 * size).toFixed(1)}%"></span></span><span>${text}</span></span>`;
}

function table({ header, rows }: View, style = ""): Html {
  return html`<div class="scroll"><table class="${style}">
${header.some(Boolean) && html`<thead><tr>${header.map((title) => (title ? html`<th scope="col">${breakable(title)}</th>` : html`<td></td>`))}</tr></thead>`}
<tbody>${rows.map(([first, ...rest]) => html`<tr><th scope="row">${cell(first)}</th>${rest.map((content) => html`<td>${cell(content)}</td>`)}</tr>\n`)}</tbody>
</table></div>`;
}

function partHtml(part: Part | string): Html {
  if (typeof part === "string") return html`<p>${part}</p>\n`;
  switch (part.kind) {
    case "lead":
    case "aside":
      return html`<p class="${part.kind}">${part.text}</p>\n`;
    case "caution":
      return html`<p class="caution"><b>Caution.</b> ${part.text}</p>\n`;
    case "heading":
      return html`<h3>${part.text}</h3>\n`;
    case "list":
      return html`<ul>${part.items.map((item) => html`<li>${item}</li>\n`)}</ul>`;
    case "table":
      return table(part.view, part.style);
    case "figure":
      return html`<figure><figcaption><b>${part.title}</b> ${part.caption}</figcaption>\n${blockHtml(part.body)}</figure>\n`;
    case "fold":
      return html`<details><summary>${part.title}</summary>\n${blockHtml(part.body)}</details>\n`;
    case "pair":
      return html`<div class="pair">${part.body.map((side) => html`<div>${blockHtml(side)}</div>`)}</div>\n`;
    case "drawn":
      return part.draw();
  }
}

export function blockHtml(block: Block): Html[] {
  return partsOf(block).map(partHtml);
}
