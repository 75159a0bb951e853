// Two columns that have each other's values.
import { SepalError } from "@sepal/linalg";
import type { Input } from "@sepal/models";
import type { Features } from "@sepal/models/contract";
import { type InputShape, matchInput } from "@sepal/models/internal";
import { failedCheck } from "./changes.js";
import type { Reference } from "./checks.js";
import { type Observed, RowSample } from "./sample.js";

export type Pair = readonly [Reference, Reference];

/** Values are like a column's own if no check of them is rarer than one in 1,000. */
export const LIKENESS_EVIDENCE = Math.log(1000);
/** Swaps are looked for in pairs, so only among this many columns. */
const MOST_CANDIDATES = 60;

/** The pairs among some columns, all unlike their own profiles, that are like each other's. */
export function findSwaps(
  unlike: readonly { readonly reference: Reference; readonly observed: Observed }[],
  enough: number,
): Pair[] {
  const pairs: Pair[] = [];
  const left = unlike.slice(0, MOST_CANDIDATES);
  while (left.length > 1) {
    const [a] = left.splice(0, 1);
    const at = left.findIndex(
      (b) =>
        a.reference.profile.kind === b.reference.profile.kind &&
        !failedCheck(a.reference, b.observed, enough) &&
        !failedCheck(b.reference, a.observed, enough),
    );
    if (at >= 0) pairs.push([a.reference, left.splice(at, 1)[0].reference]);
  }
  return pairs;
}

/** A shape of only some columns, in which each of a pair is looked for under the other's name. */
function exchanged(shape: InputShape, cols: readonly number[], pairs: readonly Pair[]): InputShape {
  const names = new Map(
    pairs.flatMap(([a, b]) => [[a.col, b.profile.name] as const, [b.col, a.profile.name] as const]),
  );
  const { columns, schema, named } = shape;
  return {
    named,
    columns: cols.map((col) => ({ ...columns[col], name: names.get(col) ?? columns[col].name })),
    schema: schema && cols.map((col) => schema[col]),
  };
}

function readOrRefusal(rows: Input, shape: InputShape): Features | SepalError {
  try {
    return matchInput(rows, shape);
  } catch (error) {
    if (error instanceof SepalError) return error;
    throw error;
  }
}

/**
 * Reads rows as the model does. Text that was swapped with numbers cannot be read so, and is read
 * from the other column, if each then looks like itself. `pairs` are the columns that took that.
 */
export function readDespiteSwaps(
  rows: Input,
  shape: InputShape,
  references: readonly Reference[],
  enough: number,
): { features: Features; pairs: Pair[] } {
  const fits = (pair: Pair): boolean => {
    const read = readOrRefusal(rows, exchanged(shape, [pair[0].col, pair[1].col], [pair]));
    if (read instanceof SepalError) return false;
    const sample = new RowSample([0, 1]);
    sample.add(read);
    return sample.observe().every((observed, at) => !failedCheck(pair[at], observed, enough));
  };
  const pairs: Pair[] = [];
  let read = readOrRefusal(rows, shape);
  while (read instanceof SepalError) {
    const { code, details } = read;
    const left = references.filter((reference) => !pairs.flat().includes(reference));
    const a = left.find(({ profile }) => profile.name === details.columns?.[0]);
    if (!a || code !== "invalid-input") throw read;
    const b = left.find((other) => other.profile.kind !== a.profile.kind && fits([a, other]));
    if (!b) throw read;
    pairs.push([a, b]);
    read = readOrRefusal(rows, exchanged(shape, [...shape.columns.keys()], pairs));
  }
  return { features: read, pairs };
}
