import { checkLimit, checkTableSize, show } from "@sepal/linalg";
import type { Table } from "../../table/table.js";
import { invalidFile } from "../source.js";
import type { ColumnReader } from "./column-reader.js";
import type { Context } from "./context.js";
import type { RawCell } from "./read-cell.js";
import { TableReader } from "./table-reader.js";
import type { TypedCells } from "./typed-cells.js";

export type Cells = readonly unknown[] | TypedCells;

/** A column of a format that is not read row by row. An empty name means that it has none. */
export interface RawColumn {
  readonly name: string;
  /** Whether some records lack its key, where its cells do not show that by being undefined. */
  readonly isOptional?: boolean;
  /**
   * Called when the column's turn comes, so that only one is held in this costly form. Undefined
   * where its type is one of lists or objects.
   */
  cells(): Cells | undefined | Promise<Cells | undefined>;
}

export interface RawTable {
  readonly columns: readonly RawColumn[];
  readonly rowCount: number;
  /** Each row's place in the file, where that is not simply its number. */
  readonly lines?: readonly number[];
}

export function isNested(cell: unknown): cell is object {
  return typeof cell === "object" && cell !== null && !(cell instanceof Date);
}

export async function readColumns(
  { columns, rowCount, lines }: RawTable,
  context: Context,
): Promise<Table> {
  checkTableSize(rowCount, columns.length, "The file");
  const table = new TableReader(
    columns.map(({ name }) => name),
    { ...context, expectedRows: rowCount },
  );
  for (const [j, column] of table.columns.entries()) {
    if (column.isIgnored) continue;
    const cells = await columns[j].cells();
    const leaveOut = (reason: string): void => {
      context.warnings.push(`Column ${show(column.name)} is left out: ${reason}.`);
      column.isIgnored = true;
    };
    if (!cells) {
      leaveOut("it holds lists or objects");
      continue;
    }
    const { length } = "kind" in cells ? cells.values : cells;
    if (length !== rowCount) {
      throw invalidFile(
        `Column ${show(column.name)} has ${length} values, but the file has ${rowCount} rows.`,
      );
    }
    const nested = Array.isArray(cells) ? cells.findIndex(isNested) : -1;
    if (nested >= 0) {
      checkNesting(cells as unknown[], column.name);
      leaveOut(
        `in ${context.place} ${lines?.[nested] ?? nested + 1} it holds a list, an object or bytes`,
      );
      continue;
    }
    column.isOptional =
      "kind" in cells ? columns[j].isOptional === true : cells.includes(undefined);
    feed(column, cells, lines);
    if (!column.needsRereading()) continue;
    column.restartAsText();
    feed(column, cells, lines);
  }
  return table.finish(rowCount);
}

function feed(column: ColumnReader, cells: Cells, lines?: readonly number[]): void {
  if ("kind" in cells) column.addTyped(cells);
  else
    for (let i = 0; i < cells.length; i++)
      column.add(cells[i] as RawCell, lines ? lines[i] : i + 1);
}

/** Goes level by level and takes each object once a level, since a pickle can share them. */
function checkNesting(cells: readonly unknown[], name: string): void {
  const inside = (value: object): unknown[] =>
    value instanceof Map
      ? [...value.values()]
      : ArrayBuffer.isView(value)
        ? []
        : Object.values(value);
  let level = new Set(cells.filter(isNested));
  for (let depth = 1; level.size > 0; depth++) {
    checkLimit("nesting", depth, `Column ${show(name)}`);
    level = new Set([...level].flatMap((value) => inside(value).filter(isNested)));
  }
}
