import { message, type Notation } from "@sepal/linalg";
import { isCurrency } from "@sepal/linalg/cells";
import { type Context, cellError, keepAsText, type Sighting } from "./context.js";

/** How far beyond training's percentages a bare number may lie and still be taken for a fraction. */
const ROOM_BELOW_ONE = 4;
const ROOM_ABOVE_ONE = 2;

/** Sees to it that a column's numbers all have one unit, or none. */
export class Units {
  #first: (Sighting & { unit: string }) | undefined;
  /** Cells other than 0 that carry the unit. */
  #count = 0;

  /** False if the unit is not that of the earlier cells. */
  add(unit: string, isZero: boolean, cell: Sighting): boolean {
    this.#first ??= { ...cell, unit };
    if (unit !== this.#first.unit) return false;
    this.#count += Number(!isZero);
    return true;
  }

  /** Whether some of this many numbers lack a unit that they need. */
  isLackingAmong(numbers: number): boolean {
    return this.#first !== undefined && !isCurrency(this.#first.unit) && numbers > this.#count;
  }

  finish(name: string, values: Float64Array, context: Context): Notation {
    if (!this.#first) return {};
    if (this.isLackingAmong(values.filter(Boolean).length)) {
      throw cellError(
        name,
        this.#first,
        context,
        message`, but not all of its numbers have that unit. Write them alike. ${keepAsText(name)}`,
      );
    }
    const { unit } = this.#first;
    if (unit !== "%") return { unit };
    const largest = values.reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0) || 1;
    const largestFraction =
      largest > 1 ? ROOM_ABOVE_ONE * largest : Math.min(1, ROOM_BELOW_ONE * largest);
    return { unit, largestFraction: Math.min(largestFraction, Number.MAX_VALUE) };
  }
}
