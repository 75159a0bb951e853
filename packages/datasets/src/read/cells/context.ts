import { type Message, message, SepalError, show } from "@sepal/linalg";
import type { ReadOptions } from "../read-options.js";
import type { ValueKind } from "./read-cell.js";

/** What the columns of one file share while it is read. */
export interface Context {
  readonly options: ReadOptions;
  /** What messages call a position in the file. */
  readonly place: "line" | "row" | "record";
  readonly warnings: (Message | string)[];
  /** How many rows to make room for. */
  readonly expectedRows?: number;
  /** Where 1.234 could well be a thousand, as between semicolons. */
  readonly expectsCommas?: boolean;
  /** Where dates may be written as milliseconds since 1970, as pandas does in JSON. */
  readonly countsTime?: boolean;
  /** Where the `skipLines` option applies although places are rows, as in a sheet. */
  readonly isGrid?: boolean;
}

/** A cell that a message may have to point to. */
export interface Sighting {
  readonly text: string;
  readonly line: number;
  /** Its index among the rows of the table. */
  readonly row: number;
}

/** A column with no more than this share of words is of another kind, and has mistakes in it. */
export const STRAY_SHARE = 0.05;

export function pointTo(column: string, { text, line }: Sighting, { place }: Context): string {
  return `Column ${show(column)} has ${show(text)} in ${place} ${line}`;
}

export function keepAsText(column: string): Message {
  return message`${{ option: "kinds", value: "string", column }} to read it as text.`;
}

/** An error that points to a cell. `rest` goes on from there. */
export function cellError(
  column: string,
  cell: Sighting,
  context: Context,
  rest: Message,
): SepalError {
  return new SepalError("invalid-file", message`${pointTo(column, cell, context)}${rest}`, {
    rows: [cell.row],
    columns: [column],
    value: cell.text,
  });
}

export function strayError(
  column: string,
  kind: ValueKind,
  stray: Sighting,
  context: Context,
  isDeclared = false,
  remedy = "Correct the cell",
): SepalError {
  const asText = isDeclared ? "" : message` ${keepAsText(column)}`;
  const skip =
    context.isGrid || context.place === "line"
      ? message` ${{ option: "skipLines", value: stray.line }} to leave the ${context.place} out.`
      : "";
  return cellError(
    column,
    stray,
    context,
    message`, where a ${kind} is expected. ${remedy}. ${{ option: "missing", value: stray.text }} if it marks a missing value.${asText}${skip}`,
  );
}
