import { printable } from "@sepal/linalg";

export type TableCell = string | number | boolean | null | undefined;

export interface TableOptions {
  /**
   * The columns' titles, which are ruled off from the rows.
   * @default none
   */
  readonly header?: readonly string[];
  /**
   * Each column's side.
   * @default figures to the right, and words to the left
   */
  readonly align?: readonly ("left" | "right")[];
  /**
   * Decimals in a column of numbers that are not all whole.
   * @default 3
   */
  readonly digits?: number;
}

const GUTTER = "  ";
const NO_VALUE = "-";
/** Text that reads as a figure, such as "12.5%" or "0.31 to 0.52". */
const FIGURE = /^(?:[-+]?\.?\d|-?$)/;
const TAKES_NO_ROOM = /[\p{Mn}\p{Me}\p{Cf}]/gu;
const TAKES_TWO_COLUMNS =
  /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60]/gu;

/** How many columns of a terminal the text takes. */
function widthOf(text: string): number {
  return [...text.replace(TAKES_NO_ROOM, "").replace(TAKES_TWO_COLUMNS, "..")].length;
}

function formatColumn(cells: readonly TableCell[], digits: number): string[] {
  const hasFractions = cells.some((cell) => Number.isFinite(cell) && !Number.isInteger(cell));
  return cells.map((cell) => {
    if (typeof cell !== "number") return printable(String(cell ?? ""));
    return Number.isNaN(cell) ? NO_VALUE : cell.toFixed(hasFractions ? digits : 0);
  });
}

/** Rows as aligned lines, with no final line end. NaN is a dash, and no cell can steer a terminal. */
export function formatTable(
  rows: readonly (readonly TableCell[])[],
  { header, align, digits = 3 }: TableOptions = {},
): string {
  const count = rows.reduce((most, row) => Math.max(most, row.length), header?.length ?? 0);
  const columns = Array.from({ length: count }, (_, col) => {
    const body = formatColumn(
      rows.map((row) => row[col]),
      digits,
    );
    const side = align?.[col] ?? (body.every((text) => FIGURE.test(text)) ? "right" : "left");
    const texts = header ? [printable(header[col] ?? ""), ...body] : body;
    const width = texts.reduce((widest, text) => Math.max(widest, widthOf(text)), 0);
    const padded = texts.map((text) => {
      const padding = " ".repeat(width - widthOf(text));
      return side === "right" ? padding + text : text + padding;
    });
    return header ? padded.toSpliced(1, 0, "-".repeat(width)) : padded;
  });
  return (columns[0] ?? [])
    .map((_, line) =>
      columns
        .map((column) => column[line])
        .join(GUTTER)
        .trimEnd(),
    )
    .join("\n");
}
