// Why a row got its answer, in the answer's own terms: the label's probability, or the value.
import { Matrix } from "@sepal/linalg";
import type { Contributions } from "../../contract/definition.js";
import { againstBase } from "../against-reference.js";
import { TO_OUTPUTS, throughLink } from "../attribution.js";

import type { RowCell } from "./read-row.js";

/** Null where no value is known to be typical. The column then gets no effect. */
export type TypicalRow = readonly (RowCell | null)[];

/** A smaller share of an output is rounding error. */
const NEGLIGIBLE = 1e-12;

/** One row's contributions to an output, summed for the input column at each feature's place. */
export function effectsOf(own: Contributions, places: readonly number[], output: number): number[] {
  const chosen = own.values[output].data;
  // What a feature adds to every logit alike changes no probability.
  const values = own.values.map(({ cols, data }) => {
    const isLogit = own.scale === "logit";
    return new Matrix(1, cols, isLogit ? data.map((value, col) => value - chosen[col]) : data);
  });
  const shares = throughLink({ base: own.base, values }, TO_OUTPUTS[own.scale]);
  const effects: number[] = [];
  shares.values[output].data.forEach((effect, col) => {
    effects[places[col]] = (effects[places[col]] ?? 0) + effect;
  });
  return effects;
}

/** For a model with no contributions of its own: what each cell changes, against a typical row. */
export function againstTypical(
  typical: TypicalRow,
  outputsOf: (cells: readonly RowCell[]) => readonly number[],
): (cells: readonly RowCell[]) => Contributions {
  const zeros = new Float64Array(typical.length);
  return (cells) => {
    // Text cannot be walked to, so the walk is over flags that say which cells are the row's own.
    const differs = zeros.map((_, col) =>
      Number(!Object.is(cells[col], typical[col] ?? cells[col])),
    );
    const shares = againstBase(zeros, new Matrix(1, zeros.length, differs), ({ data }) => {
      const outputs = outputsOf(
        cells.map((cell, col) => (data[col] ? cell : (typical[col] ?? cell))),
      );
      return new Matrix(1, outputs.length, new Float64Array(outputs));
    });
    return { scale: "value", ...shares };
  };
}

/** The columns that have an effect, the largest first. Rounding does not decide a tie. */
export function byEffect(effects: readonly number[], output: number): number[] {
  const sizes = Array.from(effects, (effect) => Math.fround(Math.abs(effect)) || 0);
  const least = NEGLIGIBLE * sizes.reduce((sum, size) => sum + size, Math.abs(output));
  return [...sizes.keys()].filter((col) => sizes[col] > least).sort((a, b) => sizes[b] - sizes[a]);
}
