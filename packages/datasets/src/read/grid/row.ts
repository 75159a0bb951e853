import type { ColumnReader } from "../cells/column-reader.js";
import { type RawCell, spellCell } from "../cells/read-cell.js";

/** A line of a CSV file or a row of a sheet. A reader may reuse one object for every row. */
export interface Row {
  /** Where it starts in the file, counting from 1. */
  readonly line: number;
  readonly length: number;
  /** How many cells are not empty. */
  readonly filled: number;
  /** How many cells there are up to the last that is not empty. */
  readonly span: number;
  /** A cell as trimmed text. */
  text(column: number): string;
  texts(): string[];
  /** Gives each cell to its column, and a missing value to each column beyond the row's end. */
  feed(columns: readonly (ColumnReader | undefined)[]): void;
}

/** A row that owns its cells. */
export class CellRow implements Row {
  readonly line: number;
  readonly length: number;
  readonly filled: number = 0;
  readonly span: number = 0;
  readonly #cells: readonly RawCell[];
  #texts: string[] | undefined;

  constructor(cells: readonly RawCell[], line: number) {
    this.#cells = cells;
    this.line = line;
    this.length = cells.length;
    for (let j = 0; j < cells.length; j++) {
      const cell = cells[j] ?? "";
      if (typeof cell === "string" && cell.trim() === "") continue;
      this.filled++;
      this.span = j + 1;
    }
  }

  text(column: number): string {
    return spellCell(this.#cells[column]);
  }

  texts(): string[] {
    this.#texts ??= this.#cells.map(spellCell);
    return this.#texts;
  }

  feed(columns: readonly (ColumnReader | undefined)[]): void {
    for (let j = 0; j < columns.length; j++) columns[j]?.add(this.#cells[j], this.line);
  }
}

/** The length that most rows have, and the greater in a tie. */
export function usualLength(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** A line such as `# note`, or a Markdown fence. A row of the table's width that starts with #ff0000 or #3 is data. */
export function isComment(row: Row, width: number): boolean {
  const first = row.text(0);
  if (row.filled === 1 && first.startsWith("```")) return true;
  if (width === 1) return /^#\s/.test(first);
  if (row.filled === 1) return /^#(?:\s|$)/.test(first) || (first[0] === "#" && row.length === 1);
  return row.length !== width && /^#[\s#]/.test(first);
}
