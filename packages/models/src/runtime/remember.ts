import type { Routine } from "./job.js";
import { resultOf } from "./routine.js";

type Entry = { readonly inputs: readonly unknown[]; readonly result: unknown };

/** Enough for several columns of text. The oldest goes first. */
const MAX_ENTRIES = 32;

const entriesByOwner = new WeakMap<object, Entry[]>();

function isNumbers(input: unknown): input is Float64Array | Int32Array {
  return input instanceof Float64Array || input instanceof Int32Array;
}

/** Numbers count by value, since an ensemble may change its weights or targets in place. */
function isSame(kept: unknown, given: unknown): boolean {
  if (!isNumbers(kept) || !isNumbers(given)) return kept === given;
  return (
    kept.length === given.length && kept.every((value: number, i: number) => value === given[i])
  );
}

/**
 * Does some work once for all the candidates on a fold. The result lasts as long as `owner`, and
 * serves whoever gives the same `inputs`, the first of which names the work.
 */
export function* remember<Result>(
  owner: object,
  inputs: readonly unknown[],
  work: () => Result | Routine<Result>,
): Routine<Result> {
  const entries = entriesByOwner.get(owner) ?? [];
  entriesByOwner.set(owner, entries);
  const known = entries.find((entry) => entry.inputs.every((input, i) => isSame(input, inputs[i])));
  if (known) return known.result as Result;
  const result = yield* resultOf(work());
  entries.push({
    inputs: inputs.map((input) => (isNumbers(input) ? input.slice() : input)),
    result,
  });
  if (entries.length > MAX_ENTRIES) entries.shift();
  return result;
}
