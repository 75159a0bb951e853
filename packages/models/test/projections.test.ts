import { Random } from "@sepal/linalg";
import { decisionTree, pipeline, projections, ridge } from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";

/** `gross` and `net` are close, and `age` stands apart. */
function payslips(rows: number, seed: number): { gross: number; net: number; age: number }[] {
  const random = new Random(seed);
  return Array.from({ length: rows }, () => {
    const gross = random.normal(3000, 500);
    return { gross, net: gross - random.normal(600, 40), age: random.uniform(20, 60) };
  });
}

const X = payslips(400, 0);
const taxed = ({ gross, net }: (typeof X)[number]): string => (gross - net > 600 ? "more" : "less");

test("the first difference is between the most correlated columns, and needs no target", () => {
  const fitted = projections({ nDifferences: 1, nFits: 0 }).fit(X);
  expect(fitted.weights).toEqual([{ gross: 1, net: -1 }]);
  expect([...fitted.transform(X).column(1)]).toEqual(X.map(({ net }) => net));
  expect(() => projections().fit(X)).toThrow(/needs the target/);
});

test("the first fit follows a linear target, whatever its offset", () => {
  const y = X.map(({ gross, age }) => 1e9 + gross - 20 * age);
  const fitted = projections({ nDifferences: 0, nFits: 1 }).fit(X, y);
  const sums = [...fitted.transform(X).column(3)];
  const line = ridge({ alpha: 1e-9 }).fit(
    sums.map((sum) => [sum]),
    y,
  );
  const errors = line.predict(sums.map((sum) => [sum])).map((value, row) => value - y[row]);
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(60);
});

test("a stump finds a slanted boundary with them, and not without", () => {
  const later = payslips(1000, 1);
  const stump = decisionTree({ maxDepth: 1 });
  const [plain, slanted] = [stump, pipeline(projections(), stump)].map((spec) => {
    const labels = spec.fit(X, X.map(taxed)).predict(later);
    return later.filter((row, index) => labels[index] === taxed(row)).length / later.length;
  });
  expect(plain).toBeLessThan(0.6);
  expect(slanted).toBeGreaterThan(0.95);
});

test("text, indicators and copies get none, and a missing value counts as the mean", () => {
  const rows = X.map(({ age }, row) => ({
    age,
    months: 12 * age,
    odd: row % 2,
    team: `t${row % 3}`,
  }));
  expect(projections({ nFits: 0 }).fit(rows).weights).toEqual([]);
  const fitted = projections({ nDifferences: 1, nFits: 0 }).fit(X);
  const mean = X.reduce((sum, { net }) => sum + net, 0) / X.length;
  const [missing, filled] = [null, mean].map((net) =>
    fitted.transform([{ ...X[0], net }]).get(0, 3),
  );
  expectClose(missing, filled);
});

test("rows without weight change nothing", () => {
  const noise = payslips(100, 2).map((row) => ({ ...row, net: -row.net }));
  const sampleWeight = [...X.map(() => 3), ...noise.map(() => 0)];
  const all = [...X, ...noise];
  expectClose(
    projections().fit(all, all.map(taxed), { sampleWeight }).transform(X).data,
    projections().fit(X, X.map(taxed)).transform(X).data,
  );
});
