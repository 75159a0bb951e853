// A column as the thing to predict.
import {
  type Column,
  cellOf,
  checkLimit,
  looseName,
  type Message,
  message,
  SepalError,
  show,
  showList,
} from "@sepal/linalg";
import type { Label, TaskName } from "@sepal/models";
import { areTooMany, holdsMeasurements } from "../audit/task-of.js";
import { count } from "../text/count.js";

export interface TargetValues {
  /** The indices of the rows that have a target. */
  readonly rows: number[];
  /** The class or the number of each of those rows. */
  readonly y: Label[];
  /** What was set aside or merged. */
  readonly notes: Message[];
}

const NAME_ANOTHER = message`Name the column to predict with ${{ option: "target" }}.`;

/** Leading zeros count, since the class 01 may stand beside 1. */
function plainLabel(text: string): string {
  return looseName(text.normalize("NFKC")).replace(/(?<=[^.])\.$/, "");
}

/** For each category, the commonest of its spellings. */
function commonSpellings({ values, categories = [] }: Column, notes: Message[]): string[] {
  const uses = new Array<number>(categories.length).fill(0);
  for (const code of values) if (!Number.isNaN(code)) uses[code]++;
  const spellings = new Map<string, string[]>();
  for (const code of [...categories.keys()].sort((a, b) => uses[b] - uses[a])) {
    const key = plainLabel(categories[code]);
    if (uses[code] > 0) spellings.set(key, [...(spellings.get(key) ?? []), categories[code]]);
  }
  const merged = [...spellings.values()].filter((group) => group.length > 1);
  if (merged.length > 0) {
    const list = showList(merged, ([usual, ...rest]) => `${showList(rest)} as ${show(usual)}`);
    notes.push(
      message`Labels that differ only in letter case, spaces or a closing full stop are one class: ${list}.`,
    );
  }
  return categories.map((text) => spellings.get(plainLabel(text))?.[0].trim() ?? "");
}

function refuse({ name }: Column, text: Message): never {
  throw new SepalError("invalid-input", text, { columns: [name] });
}

/** Refuses text where numbers are wanted, and names a cell that made it text. */
export function checkNotText(column: Column, purpose: string): void {
  const { name, categories } = column;
  if (!categories) return;
  const odd = categories.find((text) => Number.isNaN(Number(text))) ?? categories[0];
  refuse(
    column,
    message`Column ${show(name)} holds text, such as ${show(odd)}, and ${purpose}. Correct it or, if that marks a missing value, name it with ${{ option: "missing" }}.`,
  );
}

/** The targets in a column. Rows with none are set aside, and spellings of one class are made the same. */
export function targetIn(column: Column, task: TaskName): TargetValues {
  const name = show(column.name);
  if (column.kind === "date") {
    refuse(column, message`Column ${name} holds dates, not classes or numbers. ${NAME_ANOTHER}`);
  }
  if (task === "regression") checkNotText(column, "regression needs numbers");
  const { rows, y, notes }: TargetValues = { rows: [], y: [], notes: [] };
  const header = { ...column, categories: column.categories && commonSpellings(column, notes) };
  // Classifiers refuse numbers that look like measurements, and take any text.
  const asText = task === "classification" && holdsMeasurements(column);
  column.values.forEach((value, row) => {
    const label = cellOf(header, value) as Label | null;
    if (label === null || label === "") return;
    rows.push(row);
    y.push(task === "regression" ? value : asText ? String(label) : label);
  });
  if (rows.length === 0) refuse(column, message`Column ${name} has no labels. ${NAME_ANOTHER}`);
  const unlabelled = column.values.length - rows.length;
  if (unlabelled > 0) {
    notes.push(message`Set aside ${count(unlabelled, "row")} with no label in ${name}.`);
  }
  return { rows, y, notes };
}

/** Refuses a target from which nothing can be learnt. `subject` starts the message. */
export function checkLearnable(
  column: Column,
  y: readonly Label[],
  task: TaskName,
  subject: string,
): void {
  const { size } = new Set(y);
  if (size === 1) {
    refuse(
      column,
      message`${subject} has one value only, ${show(y[0])}, so there is nothing to learn. ${NAME_ANOTHER}`,
    );
  }
  if (task === "classification" && size <= y.length / 2)
    checkLimit("classes", size, subject, message`Merge the rare ones. ${NAME_ANOTHER}`);
  if (typeof y[0] !== "string" || size <= y.length / 2 || !areTooMany(size, y.length)) return;
  const texts = column.categories ?? [];
  const numbers = texts.filter((text) => Number.isFinite(Number(text)));
  if (numbers.length > texts.length / 2) checkNotText(column, "its other values are numbers");
  const remedy = column.categories
    ? NAME_ANOTHER
    : message`${{ option: "task", value: "regression" }} to predict a number.`;
  refuse(
    column,
    message`${subject} looks like ${column.categories ? "an id or free text" : "a measurement"} (${count(size, "different value")} in ${count(y.length, "row")}), and a classifier needs classes to tell apart. ${remedy}`,
  );
}

/** Says how a column of numbers was taken, where it could have been taken otherwise. */
export function describeTask(
  { name, kind }: Column,
  y: readonly Label[],
  task: TaskName,
): Message[] {
  if (kind !== "number") return [];
  const { size } = new Set(y);
  if (task === "regression") {
    return [
      message`${show(name)} is a number to predict, with ${count(size, "different value")}. ${{ option: "task", value: "classification" }} if they are classes.`,
    ];
  }
  if (size <= 2) return [];
  return [
    message`The ${size} whole numbers in ${show(name)} are taken as classes. ${{ option: "task", value: "regression" }} if they are amounts.`,
  ];
}
