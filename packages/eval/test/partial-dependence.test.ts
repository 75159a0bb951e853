import { Random } from "@sepal/linalg";
import { autoPrepare, gaussianNB, linearRegression, pipeline } from "@sepal/models";
import { describe, expect, test } from "vitest";
import { fixture } from "../../../testing/index.js";
import { partialDependence } from "../src/index.js";

const known = fixture(import.meta.url, "partial-dependence");
const DAY = 86_400_000;

function closeTo(values: readonly number[], digits = 9): unknown[] {
  return values.map((value) => expect.closeTo(value, digits));
}

describe("partialDependence", () => {
  test("gives the grids and means of scikit-learn's brute method", async () => {
    for (const { kind, column, options, weighted, values, average } of known.cases) {
      const estimator = kind === "gaussianNB" ? gaussianNB() : linearRegression();
      const model = estimator.fit(known.X, known.targets[kind]);
      const sampleWeight = weighted ? known.weights : undefined;
      const result = await partialDependence(model, known.X, column, { ...options, sampleWeight });
      expect(result.values).toEqual(closeTo(values));
      expect(result.average).toEqual(average.map((curve: number[]) => closeTo(curve)));
      expect(result.classes).toEqual(kind === "gaussianNB" ? [0, 1, 2] : undefined);
    }
  });

  const random = new Random(0);
  const rows = Array.from({ length: 1500 }, (_, row) => ({
    plan: ["plus", "basic", "basic", "pro", "pro"][row % 5],
    member: row % 3 === 0,
    joined: new Date(random.integer(900) * DAY),
    size: row % 7 === 0 ? null : random.normal(),
    refund: row % 25 === 0 ? row : 0,
    id: `C${row}`,
  }));
  const y = rows.map(({ plan, member }) => (plan === "pro" ? 10 : 0) + (member ? 3 : 0));
  const model = pipeline(autoPrepare(), linearRegression()).fit(rows, y);

  test.each([
    ["plan", {}, ["basic", "plus", "pro"]],
    ["plan", { gridResolution: 2 }, ["basic", "pro"]],
    ["plan", { values: ["PRO", "new"] }, ["pro", "new"]],
    ["member", { gridResolution: 2 }, [false, true]],
    ["joined", { values: ["1971-01-01"] }, [new Date(365 * DAY)]],
    ["size", { values: [null, 1] }, [null, 1]],
    ["refund", { gridResolution: 2 }, [0, 1475]],
  ])(
    "of %s with %j is the mean prediction with that value in every row",
    async (column, options, values) => {
      const result = await partialDependence(model, rows, column, { ...options, maxRows: 1500 });
      expect(result.values).toEqual(values);
      const means = values.map((value) => {
        const predicted = model.predict(rows.map((row) => ({ ...row, [column]: value })));
        return predicted.reduce((sum, each) => sum + each) / rows.length;
      });
      expect(result.average).toEqual([closeTo(means)]);
    },
  );

  test("averages over a sample of a large table, the same each time", async () => {
    const result = await partialDependence(model, rows, "joined", { gridResolution: 3 });
    expect(result.rows).toBe(1000);
    expect(result.values.every((value) => value instanceof Date)).toBe(true);
    expect(await partialDependence(model, rows, "joined", { gridResolution: 3 })).toEqual(result);
  });

  test("can be aborted, and refuses what has no curve", async () => {
    const signal = AbortSignal.abort();
    await expect(partialDependence(model, rows, "size", { signal })).rejects.toThrow(/abort/i);
    await expect(partialDependence(model, rows, "sise")).rejects.toThrow("'sise'");
    await expect(partialDependence(model, rows, "id")).rejects.toThrow("makes no use of");
    await expect(partialDependence(model, [rows[0]], "size")).rejects.toThrow("has no value in");
    await expect(partialDependence(model, rows, ["size"] as never)).rejects.toThrow("one column");
  });
});
