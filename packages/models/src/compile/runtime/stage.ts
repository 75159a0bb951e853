// A compiled model is a row of stages, each from the cells of one row to the next cells.
import { Matrix, SepalError, showList } from "@sepal/linalg";
import { refuseOverflow } from "../../tasks/answer/answer.js";
import { isInfinite, type RowCell } from "../../tasks/answer/read-row.js";

export type Stage<In extends RowCell = number, Out extends RowCell = number> = (
  cells: readonly In[],
) => Out[];

/** A stage whose place in its model ensures that it gets the cells that it can take. */
export type AnyStage = Stage<never, RowCell>;

/** From a model's input to its outputs. */
export type Outputs = Stage<RowCell>;

/** The library's own functions take tables, so they get a table of one row. */
export function asRow(cells: readonly number[]): Matrix {
  return new Matrix(1, cells.length, new Float64Array(cells));
}

export function toList(values: Float64Array): number[] {
  const list: number[] = [];
  for (let at = 0; at < values.length; at++) list.push(values[at]);
  return list;
}

export function sequence(...stages: AnyStage[]): Outputs {
  return (cells) => stages.reduce((row, stage) => stage(row as never[]), cells) as number[];
}

/** A function of the last stage's cells, as one of the first stage's. */
export function after<Result>(
  stage: Stage<RowCell, RowCell>,
  last: (cells: readonly RowCell[], ...rest: number[]) => Result,
): (cells: readonly RowCell[], ...rest: number[]) => Result {
  return (cells, ...rest) => last(stage(cells), ...rest);
}

export function constant(outputs: number[]): Outputs {
  return () => outputs;
}

/** Refuses missing values. `origins` has the input column that each cell was made from. */
export function complete(origins: readonly string[]): Stage<RowCell, RowCell> {
  return (cells) => {
    if (!cells.includes(Number.NaN)) return cells as RowCell[];
    const columns = [...new Set(origins.filter((_, col) => Number.isNaN(cells[col])))];
    throw new SepalError("invalid-input", `The model needs a value for ${showList(columns)}.`, {
      columns,
    });
  };
}

export function finite(cells: readonly RowCell[]): RowCell[] {
  return cells.some(isInfinite) ? refuseOverflow() : (cells as RowCell[]);
}

/** A call that is made twice is written once, so this lets two stages have one value. */
export function shared<Value>(value: Value): Value {
  return value;
}
