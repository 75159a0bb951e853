import { SepalError, show } from "@sepal/linalg";
import { compareLabels, type Label } from "./labels.js";
import { checkIsArray, gather } from "./rows.js";

/** For each row, the patient, customer or site that it belongs to. */
export type Groups = ArrayLike<string | number | boolean>;

export interface EncodedGroups {
  /** The distinct groups, sorted. In a subset, some may have no row. */
  readonly names: readonly Label[];
  /** Each row's index into `names`. */
  readonly codes: Int32Array;
}

function checkGroup(groups: Groups, row: number): void {
  const group = groups[row];
  const isLabel = ["string", "number", "boolean"].includes(typeof group) && !Number.isNaN(group);
  if (isLabel && typeof group === typeof groups[0]) return;
  throw new SepalError(
    "invalid-input",
    `groups has ${show(group)} at row index ${row}. Give every row a group: all strings, or all numbers.`,
    { rows: [row] },
  );
}

/** Groups that are row numbers or the like need no map and no sort, which take seconds on millions. */
function encodeIndices(groups: Groups): EncodedGroups | undefined {
  const places = new Int32Array(4 * groups.length);
  for (let row = 0; row < groups.length; row++) {
    const group = groups[row];
    if (typeof group !== "number" || places[group] === undefined) return undefined;
    places[group] = 1;
  }
  const names: number[] = [];
  for (let group = 0; group < places.length; group++)
    if (places[group]) places[group] = names.push(group) - 1;
  return { names, codes: gather(places, new Int32Array(groups as ArrayLike<number>)) };
}

/** Checks and numbers groups. Unlike classes, they may be as many as the rows, and fractional. */
export function encodeGroups(groups: Groups): EncodedGroups {
  checkIsArray(groups, "groups");
  const indices = encodeIndices(groups);
  if (indices) return indices;
  const seen = new Map<Label, number>();
  const codes = new Int32Array(groups.length);
  for (let row = 0; row < codes.length; row++) {
    let code = seen.get(groups[row]);
    if (code === undefined) {
      checkGroup(groups, row);
      code = seen.size;
      seen.set(groups[row], code);
    }
    codes[row] = code;
  }
  const places = new Int32Array(seen.size);
  const names = [...seen.keys()].sort(compareLabels);
  names.forEach((group, place) => {
    places[seen.get(group) as number] = place;
  });
  return { names, codes: gather(places, codes) };
}
