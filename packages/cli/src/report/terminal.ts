// The report as text. The answer comes last, where a terminal leaves it in view.
import { formatTable } from "@sepal/eval";
import { printable } from "@sepal/linalg";
import type { Analysis } from "./analysis/analyse.js";
import { type Block, type Cell, type Part, partsOf, type View } from "./blocks.js";
import { FICTION, sectionsOf } from "./sections/sections.js";

const WIDTH = 96;

function paragraph(text: string, bullet = "", width = WIDTH): string {
  const lines =
    printable(text).match(
      new RegExp(String.raw`\S.{0,${width - bullet.length - 1}}(?=\s|$)|\S+`, "g"),
    ) ?? [];
  return bullet + lines.join(`\n${" ".repeat(bullet.length)}`);
}

function underlined(text: string, rule: string): string {
  const title = printable(text);
  return `${title}\n${rule.repeat(Math.min(WIDTH, title.length))}`;
}

function cellText(cell: Cell): string {
  if (typeof cell === "string") return cell;
  return cell.note ? `${cell.text} (${cell.note})` : cell.text;
}

/** A long note on a row's title goes on a line of its own, so that the table stays narrow. */
function tableText({ header, rows }: View): string {
  const lines = rows.flatMap(([first, ...rest]) => {
    const others = rest.map(cellText);
    if (typeof first === "string" || cellText(first).length <= WIDTH / 2)
      return [[cellText(first), ...others]];
    const notes = paragraph(first.note ?? "", "  ", WIDTH / 2).split("\n");
    return [[first.text, ...others], ...notes.map((line) => [line])];
  });
  return formatTable(lines, { header });
}

function partText(part: Part | string): string {
  if (typeof part === "string") return paragraph(part);
  switch (part.kind) {
    case "lead":
    case "aside":
      return paragraph(part.text);
    case "caution":
      return paragraph(part.text, "Caution: ");
    case "heading":
      return underlined(part.text, "-");
    case "list":
      return part.items.map((item) => paragraph(item, "- ")).join("\n");
    case "table":
      return part.style === "words"
        ? part.view.rows.map((row) => paragraph(row.map(cellText).join(": "), "- ")).join("\n")
        : tableText(part.view);
    case "figure": {
      const body = textOf(part.body);
      return body && `${paragraph(`${part.title} ${part.caption}`)}\n${body}`;
    }
    case "fold": {
      const body = textOf(part.body);
      return body && `${underlined(part.title, "-")}\n\n${body}`;
    }
    default:
      return textOf(part.body);
  }
}

function textOf(block: Block): string {
  return partsOf(block).map(partText).filter(Boolean).join("\n\n");
}

/** The first sentence of a section, and its cautions. */
function gistOf(body: Block): Block {
  return partsOf(body).filter(
    (part, at) => at === 0 || (typeof part !== "string" && part.kind === "caution"),
  );
}

export function renderText(analysis: Analysis, { brief }: { brief?: boolean } = {}): string {
  const { title, isFictional } = analysis.report.about;
  const [answer, ...rest] = sectionsOf(analysis);
  const fiction = isFictional && FICTION;
  const shown = brief
    ? [answer, ...rest.slice(0, 2)].map((section) => ({ ...section, body: gistOf(section.body) }))
    : [...rest, { ...answer, body: [fiction, answer.body] }];
  const sections = shown.flatMap(({ title, body }) => [underlined(title, "="), textOf(body)]);
  return [underlined(title, "#"), fiction, ...sections].filter(Boolean).join("\n\n");
}
