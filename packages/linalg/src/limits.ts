import { SepalError } from "./error.js";
import type { Message } from "./message.js";

/** The largest input that Sepal takes. */
export const limits = {
  rows: 50_000_000,
  columns: 100_000,
  /** Rows times columns: 2 GB of numbers. */
  cells: 250_000_000,
  classes: 1_000,
  /** Levels of nesting in a JSON file, a pickle or a saved model. */
  nesting: 64,
  /** Bytes that a file may unpack to. */
  unpackedBytes: 2_000_000_000,
  /** Characters in a saved model: a little under the longest string that V8 can hold. */
  savedCharacters: 500_000_000,
} as const;

const UNITS: Record<keyof typeof limits, string> = {
  rows: "rows",
  columns: "columns",
  cells: "cells",
  classes: "classes",
  nesting: "levels of nesting",
  unpackedBytes: "unpacked bytes",
  savedCharacters: "characters",
};

/** Refuses a size past its limit. Call it before allocating. */
export function checkLimit(
  limit: keyof typeof limits,
  size: number,
  subject: string,
  remedy?: Message,
): void {
  if (size <= limits[limit]) return;
  const [found, allowed] = [size, limits[limit]].map((count) => count.toLocaleString("en-US"));
  throw new SepalError("limit-exceeded", [
    `${subject} has ${found} ${UNITS[limit]}, and the limit is ${allowed}.${remedy ? " " : ""}`,
    ...(remedy ?? []),
  ]);
}

/** Refuses a table with too many rows, columns or cells. */
export function checkTableSize(rows: number, cols: number, subject: string): void {
  checkLimit("rows", rows, subject);
  checkLimit("columns", cols, subject);
  checkLimit("cells", rows * cols, subject);
}
