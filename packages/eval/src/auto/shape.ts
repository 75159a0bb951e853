// What the automatic model knows of a table before it fits anything. All its work follows from this.
import type { TrainingSet } from "@sepal/models/contract";

export interface Shape {
  readonly rows: number;
  readonly cols: number;
  /** How many of the columns hold text. */
  readonly textCols: number;
  /** The trees in a round of boosting: one, or one for each of three or more classes. */
  readonly outputs: number;
}

export function shapeOf(data: TrainingSet): Shape {
  const { rows, cols, columns } = data.features;
  const width = data.task.outputWidth(data);
  const textCols = columns.filter(({ kind }) => kind === "string").length;
  return { rows, cols, textCols, outputs: width > 2 ? width : 1 };
}

/** What one round of boosting costs. A row's gradient takes about as long as ten of its cells. */
export function roundWork({ rows, cols, outputs }: Shape): number {
  return rows * (cols + 10) * outputs;
}
