import { type ColumnKind, cellOf } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import type { Part } from "./assemble.js";
import { type Category, slotFinder } from "./categories.js";

/** The slot of a category that sets no indicator. */
export const NO_SLOT = -1;

/** A category as users write it. */
export function cellOfCategory(kind: ColumnKind, category: Category): ReturnType<typeof cellOf> {
  return typeof category === "number" ? cellOf({ name: "", kind }, category) : category;
}

/** A category as the name of its indicator spells it. */
export function spellCategory(kind: ColumnKind, category: Category): string {
  const cell = cellOfCategory(kind, category) ?? "(missing)";
  return cell instanceof Date ? cell.toJSON() : String(cell);
}

/**
 * Columns of 0 and 1 for one input column, named `column=spelling`. `slotOf` says which of them a
 * category sets, and is asked once for each text. It gets the index of a cell, for its messages.
 */
export function indicators(
  features: Features,
  col: number,
  spellings: readonly string[],
  slotOf: (category: Category, cell: number) => number,
): Part {
  const { cols, columns } = features;
  const { name, origin = name } = columns[col];
  const slotAt = slotFinder(features, col, slotOf);
  return {
    columns: spellings.map((text) => ({ name: `${name}=${text}`, kind: "boolean", origin })),
    write(target, width, offset, start, end) {
      for (let row = start; row < end; row++) {
        const slot = slotAt(row * cols + col);
        if (slot !== NO_SLOT) target[row * width + offset + slot] = 1;
      }
    },
  };
}
