import type { Column, Frame } from "@sepal/linalg";

/** What a spreadsheet would run. Earlier apostrophes count too, so that the guard can be undone. */
const FORMULA = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

/** Any character that some spreadsheet splits on, and spaces that a reader would trim. */
const NEEDS_QUOTES = /[",;|\t\r\n]|^[\s#]|\s$|^$/;

/** Undoes the apostrophe that keeps a spreadsheet from running a text. */
export function unguard(text: string): string {
  return text[0] === "'" && FORMULA.test(text) ? text.slice(1) : text;
}

function csvText(text: string): string {
  const guarded = FORMULA.test(text) ? `'${text}` : text;
  return NEEDS_QUOTES.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** A stored value as text. A date is ISO 8601, without the time at midnight. */
export function spell(kind: Column["kind"], value: number): string {
  if (kind === "boolean") return String(value === 1);
  if (kind === "date") return new Date(value).toISOString().replace("T00:00:00.000Z", "");
  return String(value);
}

export function writeCsv({ rowCount, columns }: Frame): string {
  const texts = columns.map((column) => column.categories?.map(csvText));
  const lines = [columns.map((column) => csvText(column.name)).join(",")];
  for (let i = 0; i < rowCount; i++) {
    const cells = columns.map(({ kind, values }, j) => {
      if (Number.isNaN(values[i])) return "";
      return texts[j]?.[values[i]] ?? spell(kind, values[i]);
    });
    // Readers skip an empty row, so a row of nothing but missing values marks one. NA could be a code.
    if (!cells.some(Boolean)) cells[0] = "N/A";
    lines.push(cells.join(","));
  }
  return `${lines.join("\n")}\n`;
}
