import type { Table } from "@sepal/datasets";
import type { Model, RunOptions } from "@sepal/models";
import { percent } from "../../render/numbers.js";
import type { Answers } from "../task-commands.js";

/** CSV has probabilities to six decimals. */
const CSV_SCALE = 1e6;

export const CLASS_ANSWERS =
  /^(?:.*,)?(?:predicted )?label,"?p\(|^\[\s*\{"label":.*"probabilities":/;

/** Each row's label, and its probability of each class. */
export async function answerClasses(model: Model, X: Table, options: RunOptions): Promise<Answers> {
  const { classes } = model;
  const probabilities = await model.predictProbaAsync(X, options);
  const labels = model.labelsOf(probabilities);
  const { data, cols } = probabilities;
  const keys = classes.map((label) => JSON.stringify(String(label)));
  return {
    columns: [
      { name: "label", cellAt: (row) => labels[row] },
      ...classes.map((label, col) => ({
        name: `p(${label})`,
        cellAt: (row: number) => Math.round(data[row * cols + col] * CSV_SCALE) / CSV_SCALE,
      })),
    ],
    json(row: number): string {
      const shares = keys.map((key, col) => `${key}:${data[row * cols + col]}`);
      return `"label":${JSON.stringify(labels[row])},"probabilities":{${shares.join(",")}}`;
    },
    lines(row: number): string[] {
      const shares = data.subarray(row * cols, (row + 1) * cols);
      const likeliestFirst = [...classes.keys()].sort((a, b) => shares[b] - shares[a]);
      return [
        String(labels[row]),
        ...likeliestFirst.map((col) => `${percent(shares[col]).padStart(8)}  ${classes[col]}`),
      ];
    },
  };
}
