// Contributions, for one row.
import { type ColumnSchema, Matrix } from "@sepal/linalg";
import type { Contributions } from "../../contract/definition.js";
import { type Ranking, rankingBy } from "../../tasks/answer/answer.js";
import type { RowCell } from "../../tasks/answer/read-row.js";
import { TO_OUTPUTS, throughLink } from "../../tasks/attribution.js";
import { asRow, type Stage, toList } from "./stage.js";

export type Explain = (cells: readonly RowCell[]) => Contributions;

/** `contributionsOf` is a function of the library, which takes a state and a table. */
export function explainedBy<State>(
  contributionsOf: (state: State, row: Matrix) => Omit<Contributions, "scale">,
  state: State,
  scale: Contributions["scale"],
): Explain {
  return (cells) => ({ ...contributionsOf(state, asRow(cells as number[])), scale });
}

/** Contributions to what a stage makes of a model's outputs. */
export function throughStage(explain: Explain, stage: Stage): Explain {
  return (cells) => {
    const own = explain(cells);
    const link = (sums: Matrix): Matrix => asRow(stage(toList(TO_OUTPUTS[own.scale](sums).data)));
    return { ...throughLink(own, link), scale: "value" };
  };
}

/** Each member has a weight, and the blend's column for each of its features. */
export function blendedContributions(
  width: number,
  ...members: [weight: number, explain: Explain, places: Int32Array][]
): Explain {
  return (cells) => {
    const base = new Float64Array(width);
    const values = Array.from(base, () => new Matrix(1, cells.length));
    for (const [weight, explain, places] of members) {
      const shares = explain(cells);
      shares.values.forEach(({ data }, output) => {
        base[output] += weight * shares.base[output];
        for (let at = 0; at < data.length; at++)
          values[output].data[places[at]] += weight * data[at];
      });
    }
    return { scale: "value", base, values };
  };
}

export function ranked(
  columns: readonly ColumnSchema[],
  explain: Explain,
  places: readonly number[],
): Ranking {
  return rankingBy(columns, (cells) => [explain(cells), places]);
}
