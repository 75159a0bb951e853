import type { Column, Frame } from "@sepal/linalg";
import { gather } from "@sepal/models/internal";

export function columnRows(column: Column, rows: Int32Array): Column {
  return { ...column, values: gather(column.values, rows) };
}

export function frameRows({ columns }: Frame, rows: Int32Array): Frame {
  return { rowCount: rows.length, columns: columns.map((column) => columnRows(column, rows)) };
}
