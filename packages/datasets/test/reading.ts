import { type ReadOptions, readTable, type Table, type Value } from "@sepal/datasets";

export function read(text: string | Uint8Array, options?: ReadOptions): Promise<Table> {
  return readTable(typeof text === "string" ? new TextEncoder().encode(text) : text, options);
}

/** The names, then the rows. */
export function grid(table: Table): Value[][] {
  const columns = table.columnNames.map((name) => table.column(name));
  const rows = Array.from({ length: table.rowCount }, (_, i) => columns.map((cells) => cells[i]));
  return [[...table.columnNames], ...rows];
}

/** Reads cells as column `v` of a file with tabs. */
export async function readCells(cells: readonly string[], options?: ReadOptions): Promise<Value[]> {
  const lines = cells.map((cell) => `1\t${cell}\n`);
  return (await read(`k\tv\n${lines.join("")}`, options)).column("v");
}

export function repeat(cell: string, count: number): string[] {
  return new Array(count).fill(cell);
}

/** All that a reader gives or refuses with, in a form that is quick to compare. */
export function resultOf(reading: Promise<Table>): Promise<unknown> {
  return reading.then(
    ({ columns, warnings }) => [
      columns.map((column) => ({ ...column, values: column.values.join() })),
      warnings,
    ],
    ({ message, details }) => [message, details],
  );
}
