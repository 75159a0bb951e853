// Predictions as text, a block at a time, so that a million rows are never one string.
import { Table } from "@sepal/datasets";
import { type Cell, type Column, cellOf, columnFromCells, printable } from "@sepal/linalg";
import type { Answers } from "../tasks/task-commands.js";

/** The answers for a run of rows. There is one even for no rows, so that a header is written. */
export interface Block {
  readonly start: number;
  readonly rowCount: number;
  readonly answers: Answers;
}

/** A column of output, whose text cannot steer a terminal. */
function safeColumn(name: string, rows: number, cellAt: (row: number) => Cell): Column {
  const column = columnFromCells(printable(name), rows, cellAt);
  return { ...column, categories: column.categories?.map(printable) };
}

/** The kept columns, and then those of the answers. */
export async function* csvChunks(
  blocks: AsyncIterable<Block>,
  kept: Table,
): AsyncGenerator<string> {
  for await (const { start, rowCount, answers } of blocks) {
    const columns = [
      ...kept.columns.map((column) =>
        safeColumn(column.name, rowCount, (row) => cellOf(column, column.values[start + row])),
      ),
      ...answers.columns.map(({ name, cellAt }) =>
        safeColumn(kept.columnNames.includes(name) ? `predicted ${name}` : name, rowCount, cellAt),
      ),
    ];
    const csv = new Table({ rowCount, columns }).toCsv();
    yield start === 0 ? csv : csv.slice(csv.indexOf("\n") + 1);
  }
}

/** An array with a line for each row: its answer, and `kept` if there is any. */
export async function* jsonChunks(
  blocks: AsyncIterable<Block>,
  kept: Table,
): AsyncGenerator<string> {
  const keptAt = (row: number): string => {
    const cells = kept.columns.map((column) => [column.name, cellOf(column, column.values[row])]);
    return cells.length > 0 ? `,"kept":${JSON.stringify(Object.fromEntries(cells))}` : "";
  };
  for await (const { start, rowCount, answers } of blocks) {
    let chunk = start === 0 ? "[" : "";
    for (let row = 0; row < rowCount; row++) {
      const line = printable(`{${answers.json(row)}${keptAt(start + row)}}`);
      chunk += `${start + row > 0 ? "," : ""}\n${line}`;
    }
    yield chunk;
  }
  yield "\n]\n";
}

/** One typed row's answer, for a person to read. */
export async function* textChunks(blocks: AsyncIterable<Block>): AsyncGenerator<string> {
  for await (const { answers } of blocks) yield `${answers.lines(0).map(printable).join("\n")}\n`;
}
