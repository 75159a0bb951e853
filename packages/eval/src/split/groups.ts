import { SepalError, show } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { compareLabels } from "@sepal/models/contract";
import { checkIsArray, type Groups, gather } from "./splitter.js";

export interface EncodedGroups {
  readonly count: number;
  /** Each row's group, numbered in sorted order. */
  readonly codes: Int32Array;
}

function checkGroup(groups: Groups, row: number): void {
  const group = groups[row];
  const isLabel = ["string", "number", "boolean"].includes(typeof group) && !Number.isNaN(group);
  if (isLabel && typeof group === typeof groups[0]) return;
  throw new SepalError(
    "invalid-input",
    `groups has ${show(group)} at row index ${row}. Give every row a group: all strings, or all numbers.`,
  );
}

/** Checks and numbers groups. Unlike classes, they may be as many as the rows, and fractional. */
export function encodeGroups(groups: Groups): EncodedGroups {
  checkIsArray(groups, "groups");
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
  [...seen.keys()].sort(compareLabels).forEach((group, place) => {
    places[seen.get(group) as number] = place;
  });
  return { count: seen.size, codes: gather(places, codes) };
}
