// Paragraphs, headings and tables for a terminal.
import { formatTable } from "@sepal/eval";
import { printable } from "@sepal/linalg";
import type { Cell, View } from "./wording/format.js";

const WIDTH = 96;

export function paragraph(text: string, bullet = "", width = WIDTH): string {
  const lines =
    printable(text).match(
      new RegExp(String.raw`\S.{0,${width - bullet.length - 1}}(?=\s|$)|\S+`, "g"),
    ) ?? [];
  return bullet + lines.join(`\n${" ".repeat(bullet.length)}`);
}

export function paragraphs(...texts: string[]): string[] {
  return texts.map((text) => paragraph(text));
}

export function bullets(texts: readonly string[], bullet = "- "): string {
  return texts.map((text) => paragraph(text, bullet)).join("\n");
}

export function heading(text: string, rule = "="): string {
  const title = printable(text);
  return `${title}\n${rule.repeat(Math.min(WIDTH, title.length))}`;
}

function cellText(cell: Cell): string {
  if (typeof cell === "string") return cell;
  return cell.note ? `${cell.text} (${cell.note})` : cell.text;
}

/** A long note on a row's title goes on a line of its own, so that the table stays narrow. */
export function table({ header, rows }: View, title?: string): string {
  if (rows.length === 0) return "";
  const lines = rows.flatMap(([first, ...rest]) => {
    const others = rest.map(cellText);
    if (typeof first === "string" || cellText(first).length <= WIDTH / 2)
      return [[cellText(first), ...others]];
    return [
      [first.text, ...others],
      ...paragraph(first.note ?? "", "  ", WIDTH / 2)
        .split("\n")
        .map((line) => [line]),
    ];
  });
  return (title ? `${paragraph(title)}\n` : "") + formatTable(lines, { header });
}
