import { type Column, cellOf } from "@sepal/linalg";
import { categoryFinder } from "@sepal/linalg/cells";
import type { Label, Model } from "@sepal/models";

const SAMPLED_ROWS = 1000;

/** Some files end each row with a full stop, which the last column then holds. */
function withoutFullStop(label: Label): string {
  return String(label).trim().replace(/\.$/, "");
}

/** Finds the class of the model that a label stands for. The closest spelling wins. */
export function classFinder({ classes }: Model): (label: Label) => Label | undefined {
  const finders = [String, withoutFullStop].map((spell) => {
    const texts = classes.map((known) => spell(known));
    const find = categoryFinder(texts);
    return (label: Label): Label | undefined =>
      classes[texts.indexOf(find(spell(label)) as string)];
  });
  return (label) => finders[0](label) ?? finders[1](label);
}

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
