import { type Cell, columnFromCells, type Frame } from "@sepal/linalg";

export type Cells = Record<string, (row: number) => Cell>;

/** A table from a function for each column, which is called once for each row. */
export function frame(rowCount: number, cells: Cells): Frame {
  const columns = Object.entries(cells).map(([name, cell]) => {
    const values = Array.from({ length: rowCount }, (_, row) => cell(row));
    return columnFromCells(name, rowCount, (row) => values[row]);
  });
  return { rowCount, columns };
}
