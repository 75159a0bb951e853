import type { Table } from "@sepal/datasets";
import { type Column, SepalError } from "@sepal/linalg";
import type { RegressionModel, RunOptions } from "@sepal/models";
import { amount } from "../../render/numbers.js";
import type { Answers } from "../task-commands.js";

/** The share of true values that a range should hold. */
const RANGE_LEVEL = 0.9;
export const RANGE_NAME = `${100 * RANGE_LEVEL}%`;

export const NUMBER_ANSWERS =
  /^(?:.*,)?(?:predicted )?prediction(?:,low\(\d+%\),high\(\d+%\))?\r?\n|^\[\s*\{"value":[^,]*,"interval":/;

/** Where columns have names, a further number could as well be an id. */
export function holdsNumbers(_: RegressionModel, { kind }: Column, { hasHeader }: Table): boolean {
  return kind === "number" && !hasHeader;
}

/** Nothing if the model has no intervals, or learnt from too few rows to give them at this level. */
export function rangesOf(
  model: RegressionModel,
  X: Table,
): ReturnType<RegressionModel["predictInterval"]> | undefined {
  try {
    return model.hasIntervals ? model.predictInterval(X, { level: RANGE_LEVEL }) : undefined;
  } catch (error) {
    if (error instanceof SepalError && error.details.option === "level") return undefined;
    throw error;
  }
}

/** Each row's value and, if the model has intervals, its range. */
export async function answerNumbers(
  model: RegressionModel,
  X: Table,
  options: RunOptions,
): Promise<Answers> {
  const ranges = rangesOf(model, X);
  const values = ranges?.map(({ value }) => value) ?? (await model.predictAsync(X, options));
  const shown = (value: number): string => amount(value, model.metadata.target?.notation ?? {});
  return {
    columns: [
      { name: "prediction", cellAt: (row) => values[row] },
      ...(ranges
        ? (["low", "high"] as const).map((end) => ({
            name: `${end}(${RANGE_NAME})`,
            cellAt: (row: number) => ranges[row][end],
          }))
        : []),
    ],
    json(row: number): string {
      const interval = ranges && {
        low: ranges[row].low,
        high: ranges[row].high,
        level: RANGE_LEVEL,
      };
      return JSON.stringify({ value: values[row], interval: interval ?? null }).slice(1, -1);
    },
    lines: (row) => [
      shown(values[row]),
      ...(ranges
        ? [`  ${RANGE_NAME} range: ${shown(ranges[row].low)} to ${shown(ranges[row].high)}`]
        : []),
    ],
  };
}
