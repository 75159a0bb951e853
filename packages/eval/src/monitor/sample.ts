// The new rows that drift is judged on.
import { Random, sortedValues } from "@sepal/linalg";
import type { Features } from "@sepal/models/contract";
import { withoutZeros } from "./numbers.js";
import { lengthsOf } from "./texts.js";

/** One column of the sample, ready to be compared with any column's profile. */
export interface Observed {
  readonly rows: number;
  /** Its values, or the lengths of its texts, rising and with none missing. */
  readonly sorted: Float64Array;
  readonly nonZero: Float64Array;
  readonly texts: readonly string[];
  readonly counts: ReadonlyMap<string, number>;
}

/** So many rows give any share to within one point in 100. */
const MOST_ROWS = 20_000;
const MOST_CELLS = 4_000_000;
const LEAST_ROWS = 500;

/** A uniform sample of rows that come in blocks, by reservoir. The blocks' sizes do not change it. */
export class RowSample {
  /** How many rows were offered. */
  seen = 0;
  readonly #cols: readonly number[];
  readonly #cells: (number | string)[][];
  readonly #capacity: number;
  readonly #random = new Random(0);

  constructor(cols: readonly number[]) {
    this.#cols = cols;
    this.#cells = cols.map(() => []);
    this.#capacity = Math.max(
      LEAST_ROWS,
      Math.min(MOST_ROWS, Math.floor(MOST_CELLS / cols.length)),
    );
  }

  add({ rows, cols, data, columns }: Features): void {
    for (let row = 0; row < rows; row++, this.seen++) {
      const slot = this.seen < this.#capacity ? this.seen : this.#random.integer(this.seen + 1);
      if (slot >= this.#capacity) continue;
      for (let at = 0; at < this.#cols.length; at++) {
        const col = this.#cols[at];
        const value = data[row * cols + col];
        this.#cells[at][slot] = columns[col].categories?.[value] ?? value;
      }
    }
  }

  observe(): Observed[] {
    return this.#cells.map((cells) => {
      const texts = cells.filter((cell) => typeof cell === "string");
      const counts = new Map<string, number>();
      for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
      const sorted =
        texts.length > 0 ? lengthsOf(texts) : sortedValues(new Float64Array(cells as number[]));
      return { rows: cells.length, sorted, nonZero: withoutZeros(sorted), texts, counts };
    });
  }
}
