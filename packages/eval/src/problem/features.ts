// Which columns a model may learn from.
import { type Column, type Message, message, SepalError, show, showList } from "@sepal/linalg";
import type { TaskName } from "@sepal/models";
import { isIdColumn, isRowCounter } from "../audit/id-columns.js";
import { isLabelCopy } from "../audit/label-copies.js";
import type { RankedColumn } from "../audit/ranked-column.js";
import { countsSortedRows } from "../audit/sorted-files.js";
import { isAddressColumn } from "../audit/text-columns.js";

/** The names of the columns that are not features, by the reason. */
export interface LeftOut {
  /** Those of the `drop` option. */
  readonly dropped: string[];
  /** Row counters, names and ids. */
  readonly ids: string[];
  /** Those with no value. */
  readonly empty: string[];
  /** Those that say which rows belong together. */
  readonly groups: string[];
  /** The target in other words. */
  readonly labelCopies: string[];
  /** E-mail addresses. */
  readonly addresses: string[];
}

/** The reasons that the `use` option overrides. */
const REASONS = {
  ids: "row numbers, names or ids",
  labelCopies: "the target in other words",
  addresses: "e-mail addresses",
} as const;

/** Why a column would mislead a model, if it would. */
export function whyMisleading(
  column: RankedColumn,
  target: RankedColumn,
  task: TaskName,
): keyof typeof REASONS | undefined {
  if (isIdColumn(column) || isRowCounter(column)) return "ids";
  if (isAddressColumn(column)) return "addresses";
  const isNumeric = task === "regression";
  if (countsSortedRows(column, target, isNumeric)) return "ids";
  return isLabelCopy(column, target, isNumeric) ? "labelCopies" : undefined;
}

/** A line for each reason. Groups have their own. */
export function describeLeftOut(leftOut: LeftOut): Message[] {
  const { dropped, empty } = leftOut;
  const notes: Message[] = [];
  if (dropped.length > 0)
    notes.push(message`Left out by ${{ option: "drop" }}: ${showList(dropped)}.`);
  for (const [reason, what] of Object.entries(REASONS)) {
    const names = leftOut[reason as keyof LeftOut];
    if (names.length === 0) continue;
    notes.push(
      message`Left out as ${what}: ${showList(names)}. To keep a column, name it with ${{ option: "use" }}.`,
    );
  }
  if (empty.length > 0) notes.push(message`Left out as empty: ${showList(empty)}.`);
  return notes;
}

/** Refuses infinity, which no model takes, in terms of the file. */
export function checkFinite(columns: readonly Column[]): void {
  for (const { name, values } of columns) {
    const row = values.findIndex((value) => Math.abs(value) === Number.POSITIVE_INFINITY);
    if (row < 0) continue;
    throw new SepalError(
      "invalid-input",
      message`Column ${show(name)} has ${values[row]} in row ${row + 1} of the data, and models need finite numbers. Correct it, or name its spelling, such as inf, with ${{ option: "missing" }} to make it a missing value.`,
      { rows: [row], columns: [name], value: values[row] },
    );
  }
}
