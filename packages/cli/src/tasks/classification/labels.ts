import { type Column, cellOf } from "@sepal/linalg";
import { categoryFinder } from "@sepal/linalg/cells";
import type { Label, Model } from "@sepal/models";
import { evenSample, gather } from "@sepal/models/internal";

const SAMPLED_ROWS = 1000;

export function classSizes(y: readonly Label[]): Map<Label, number> {
  const sizes = new Map<Label, number>();
  for (const label of y) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  return sizes;
}

export function commonestFirst(y: readonly Label[]): Label[] {
  return [...classSizes(y)].sort((a, b) => b[1] - a[1]).map(([label]) => label);
}

/** Finds the class of the model that a label stands for. The closest spelling wins. */
export function classFinder({ classes }: Model): (label: Label) => Label | undefined {
  const byText = new Map<string | undefined, Label>(classes.map((label) => [String(label), label]));
  const find = categoryFinder(classes.map(String));
  return (label) => byText.get(find(String(label)));
}

/** Whether most of a column's values are classes of the model. */
export function holdsClasses(model: Model, column: Column): boolean {
  if (column.kind === "date") return false;
  const classOf = classFinder(model);
  const present = column.values.filter((value) => !Number.isNaN(value));
  const sample = gather(present, evenSample(present.length, SAMPLED_ROWS));
  const known = sample.filter((value) => classOf(cellOf(column, value) as Label) !== undefined);
  return known.length > 0 && 2 * known.length >= sample.length;
}
