import type { Table } from "@sepal/datasets";
import { type Column, SepalError } from "@sepal/linalg";
import type { RegressionModel, RunOptions } from "@sepal/models";
import { amount, digitsFor } from "../../render/numbers.js";
import type { Answers } from "../task-commands.js";

/** The share of true values that a range should hold. */
const RANGE_LEVEL = 0.9;
export const RANGE_NAME = `${100 * RANGE_LEVEL}%`;
/** As many as a probability has. */
const CSV_DIGITS = 6;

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
  const { unit } = model.metadata.target?.notation ?? {};
  const widthAt = (row: number): number | undefined => ranges && ranges[row].high - ranges[row].low;
  const shown = (value: number, row: number): string => amount(value, { unit }, widthAt(row));
  // Only a range says which digits are noise.
  const rounded = (value: number, row: number): number =>
    Number(value.toPrecision(digitsFor(value, widthAt(row) ?? 0, CSV_DIGITS)));
  return {
    columns: [
      { name: "prediction", cellAt: (row) => rounded(values[row], row) },
      ...(ranges
        ? (["low", "high"] as const).map((end) => ({
            name: `${end}(${RANGE_NAME})`,
            cellAt: (row: number) => rounded(ranges[row][end], row),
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
      shown(values[row], row),
      ...(ranges
        ? [
            `  ${RANGE_NAME} range: ${shown(ranges[row].low, row)} to ${shown(ranges[row].high, row)}`,
          ]
        : []),
    ],
  };
}
