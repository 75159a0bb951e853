import { type Column, cellOf, looseName } from "@sepal/linalg";
import type { Label, Model } from "@sepal/models";

const TRUTH_VALUES = new Map([
  ["true", 1],
  ["yes", 1],
  ["false", 0],
  ["no", 0],
]);

/** What the spellings of one label share: 1, "1.0", true and "Yes" all give 1. */
function meaningOf(label: Label): string | number {
  if (typeof label !== "string") return Number(label);
  const text = looseName(label);
  return TRUTH_VALUES.get(text) ?? (/^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text);
}

/** Finds the class of the model that a label stands for. The closest spelling wins. */
export function classFinder({ classes }: Model): (label: Label) => Label | undefined {
  const keys = [String, (label: Label) => looseName(String(label)), meaningOf];
  const indexes = keys.map((key) => new Map(classes.map((known) => [key(known), known])));
  return (label) =>
    keys.map((key, at) => indexes[at].get(key(label))).find((known) => known !== undefined);
}

const SAMPLED_ROWS = 1000;

/** Whether most of a column's values are classes of the model. */
export function holdsClasses(model: Model, column: Column): boolean {
  if (column.kind === "date") return false;
  const classOf = classFinder(model);
  const present = column.values.filter((value) => !Number.isNaN(value));
  const step = Math.ceil(present.length / SAMPLED_ROWS);
  const sample = present.filter((_, row) => row % step === 0);
  const known = sample.filter((value) => classOf(cellOf(column, value) as Label) !== undefined);
  return known.length > 0 && 2 * known.length >= sample.length;
}
