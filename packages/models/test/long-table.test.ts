// A long table is read column by column, and records row by row. Both must give the same bits.
import { Table } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import {
  autoPrepare,
  gradientBoosting,
  logisticRegression,
  pipeline,
  randomForest,
} from "@sepal/models";
import { expect, test } from "vitest";

const NUMBERS = Array.from({ length: 70 }, (_, col) => `x${col}`);
const PLANS = ["basic", "plus", "pro"];

/** So many rows of so many columns are copied in several pieces. */
function recordsOf(count: number, plans: readonly string[]): Record<string, unknown>[] {
  const random = new Random(count);
  const orMissing = (cell: unknown): unknown => (random.uniform() < 0.1 ? null : cell);
  return Array.from({ length: count }, () => ({
    ...Object.fromEntries(NUMBERS.map((name) => [name, orMissing(random.normal())])),
    plan: orMissing(plans[random.integer(plans.length)]),
  }));
}

const training = recordsOf(400, PLANS);
const y = training.map(({ x0, x69, plan }) => Number(x0) + Number(x69) > (plan === "pro" ? 1 : -1));

test.each([
  gradientBoosting({ maxIter: 10, maxLeafNodes: 8 }),
  pipeline(autoPrepare(), randomForest({ nEstimators: 8, maxDepth: 4 })),
  pipeline(autoPrepare(), logisticRegression()),
])("$kind answers for a long table as it does for its records", (spec) => {
  const model = spec.fit(training, y);
  for (const plans of [PLANS, ["new", ...PLANS], [...PLANS, "PRO", "Plus "]]) {
    const all = Table.fromRecords(recordsOf(701, plans));
    // A selection keeps categories that none of its rows has.
    for (const table of [all, all.filter(({ plan }) => plan !== plans[0])]) {
      const records = table.toRecords();
      expect(model.predictProba(table)).toEqual(model.predictProba(records));
      const [ofTable, ofRecords] = [table, records].map((X) => model.explain(X).contributions[0]);
      expect(Buffer.from(ofTable.data.buffer).equals(Buffer.from(ofRecords.data.buffer))).toBe(
        true,
      );
    }
  }
});

test("infinity in a long table is refused by its place", () => {
  const model = gradientBoosting({ maxIter: 1 }).fit(training, y);
  const { rowCount, columns } = Table.fromRecords(training);
  const values = columns[3].values.with(300, Number.POSITIVE_INFINITY);
  const frame = { rowCount, columns: columns.with(3, { ...columns[3], values }) };
  expect(() => model.predict(frame)).toThrow(/infinity at row index 300, column 'x3'/);
});
