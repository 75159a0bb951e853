import { SepalError, show } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { compareLabels } from "@sepal/models/contract";
import { checkIsArray, type Groups } from "./splitter.js";

export interface EncodedGroups {
  readonly count: number;
  /** Each row's group, numbered in sorted order. */
  readonly codes: Int32Array;
}

/** Checks and numbers groups. Unlike classes, they may be as many as the rows, and fractional. */
export function encodeGroups(groups: Groups): EncodedGroups {
  checkIsArray(groups, "groups");
  const numbers = new Map<Label, number>();
  for (let row = 0; row < groups.length; row++) {
    const group = groups[row];
    const type = typeof group;
    if (
      type !== typeof groups[0] ||
      type === "object" ||
      type === "undefined" ||
      Number.isNaN(group)
    ) {
      throw new SepalError(
        "invalid-input",
        `groups has ${show(group)} at row index ${row}. Give every row a group: all strings, or all numbers.`,
      );
    }
    numbers.set(group, 0);
  }
  [...numbers.keys()].sort(compareLabels).forEach((group, code) => {
    numbers.set(group, code);
  });
  const codes = new Int32Array(groups.length).map((_, row) => numbers.get(groups[row]) as number);
  return { count: numbers.size, codes };
}
