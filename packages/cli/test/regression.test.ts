import { Random } from "@sepal/linalg";
import { loadModel, type RegressionModel } from "@sepal/models";
import { beforeAll, describe, expect, test } from "vitest";
import { expectClose, type Json } from "../../../testing/index.js";
import { csvOf, Workspace } from "./workspace.js";

/** A price is 2,000 for each unit of area and 50,000 by the sea, give or take up to 10,000. */
function houses(rows: number, seed: number): string {
  const random = new Random(seed);
  return csvOf("price,area,place", rows, (i) => {
    const area = Math.round(400 + 1600 * random.uniform()) / 10;
    const noise = 20_000 * (random.uniform() - 0.5);
    return [`$${Math.round(2000 * area + 50_000 * (i % 2) + noise)}`, area, i % 2 ? "sea" : "town"];
  });
}

const NOISE_RMSE = 10_000 / Math.sqrt(3);
const cli = new Workspace({ "old.csv": houses(400, 1), "new.csv": houses(400, 2) });
const TRAIN = "train --data old.csv --target price";

beforeAll(() => cli.output(`${TRAIN} --model linear --out houses.json`));

describe.concurrent("a target that is a number", () => {
  test("train says so, and gives errors in its unit beside those of the mean", async () => {
    const text = await cli.output(`${TRAIN} --cv 3 --model forest --set nEstimators=20`);
    expect(text).toMatch(/Target +price, a number from \$[\d,]+ to \$[\d,]+/);
    expect(text).toMatch(/Test RMSE: \$\d,\d{3} .*\nAlways answering the mean: \$\d+,\d{3}\n/);
    expect(text).toMatch(/Cross-validated RMSE, 3 folds: \$\d,\d{3} \(95% interval/);
  });

  test("test knows the target, and finds the noise and honest ranges", async () => {
    const result = await cli.json("test --load houses.json --data new.csv");
    expect(result).toMatchObject({ task: "regression", target: "price", unit: "$", warnings: [] });
    expect(Math.abs(result.rmse / NOISE_RMSE - 1)).toBeLessThan(0.1);
    expectClose(result.r2, 1 - (result.rmse / result.baseline.rmse) ** 2);
    expect(Math.abs(result.coverage - 0.9)).toBeLessThan(0.06);
  });

  test("test does not take another number for an absent target", async () => {
    const message = await cli.refusal(
      "test --load houses.json --data -",
      "id,area,place\n1,90,sea",
    );
    expect(message).toContain("The file has no column 'price'");
  });

  test("predict gives the library's value and range", async () => {
    const model = loadModel<RegressionModel>(cli.read("houses.json"));
    const [{ value, low, high }] = model.predictInterval([{ area: 100, place: "sea" }]);
    expect(Math.abs(value - 250_000)).toBeLessThan(2000);
    expect(await cli.json("predict --load houses.json 100 sea")).toEqual([
      { value, interval: { low, high, level: 0.9 } },
    ]);
    for (const flags of ["", "--json", ""]) {
      await cli.output(`predict --load houses.json 100 sea --out again ${flags}`);
    }
    // The range is some tens of thousands wide, so its sixth digit is in tenths.
    const row = [value, low, high].map((exact) => Number(exact.toFixed(1)));
    expect(cli.read("again")).toBe(`prediction,low(90%),high(90%)\n${row.join()}\n`);
  });

  test("a large offset does not hide the digits that vary", async () => {
    const table = csvOf("x,y", 100, (i) => [i % 10, 1e9 + (i % 10) / 10 + (i % 7) / 1000]);
    const text = await cli.output("train --data - --model linear --out offset.json", table);
    expect(text).toContain("from 1,000,000,000 to 1,000,000,000.91");
    expect(await cli.output("predict --load offset.json 5")).toMatch(/\n1000000000\.50\d+,/);
  });

  test("compare puts the least error first, and the mean last", async () => {
    const { models, failed } = await cli.json(
      "compare --data old.csv --target price --max-rows 100 --effort quick",
    );
    const errors = models.map(({ rmse }: Json) => rmse);
    expect([errors, failed]).toEqual([errors.toSorted((a: number, b: number) => a - b), []]);
    expect(models.at(-1).model).toBe("baseline");
  });

  test.each([
    ["--model logistic", "For regression, --model takes"],
    ["--task classification", "regression"],
  ])("a classifier refuses it: %s", async (flags, message) => {
    expect(await cli.refusal(`${TRAIN} ${flags}`)).toContain(message);
  });

  test("a likelier target than the last column is pointed out", async () => {
    const train = async (flags: string): Promise<string[]> =>
      (await cli.json(`train --data old.csv --drop place --model linear ${flags}`)).warnings;
    expect((await train("")).join()).toContain("'area'. If you meant 'price', name it");
    expect((await train("--target area")).join()).not.toContain("If you meant");
  });

  test("--task makes a few whole numbers amounts", async () => {
    const csv = csvOf("x,stars", 60, (i) => [(i % 5) + i / 97, 1 + (i % 5)]);
    expect((await cli.json("train --data - --model tree", csv)).classes).toEqual([1, 2, 3, 4, 5]);
    expect((await cli.json("train --data - --model tree --task regression", csv)).rmse).toBe(0);
  });

  test("a handful of rows still give a model that predicts", async () => {
    const csv = "x,y\n1.5,3.1\n2.5,5.2\n4,8.1\n7,13.9\n9,18.2\n";
    await cli.output("train --data - --out few.json", csv);
    const [{ value, interval }] = await cli.json("predict --load few.json 5");
    expect([value > 5.2 && value < 13.9, interval]).toEqual([true, null]);
  });
});

test("the ranges of a large table, which come from one split, hold nine values in ten", async () => {
  const random = new Random(3);
  const table = (rows: number): string =>
    csvOf("x,y", rows, () => {
      const x = random.uniform(1, 9);
      return [x.toFixed(3), random.normal(2 * x, x).toFixed(3)];
    });
  await cli.output("train --data - --model ridge --out large.json", table(40_000));
  const { coverage } = await cli.json("test --load large.json --data -", table(10_000));
  expect(Math.abs(coverage - 0.9)).toBeLessThan(0.015);
});
