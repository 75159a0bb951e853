import { Random } from "@sepal/linalg";
import { gaussianNB, saveModel } from "@sepal/models";
import { beforeAll, describe, expect, test } from "vitest";
import { csvOf, Workspace } from "./workspace.js";

/** Long trips are late and dear. */
function trips(seed: number, rows: number, { scale = 1, isReversed = false } = {}): string {
  const random = new Random(seed);
  return csvOf("miles,load,late,price", rows, () => {
    const [miles, load] = [random.normal(50, 10), random.normal(5)];
    const strain = (isReversed ? 100 - miles : miles) + random.normal(0, 4);
    return [
      (miles * scale).toFixed(2),
      load.toFixed(2),
      strain > 55 ? "yes" : "no",
      (3 * strain).toFixed(2),
    ];
  });
}

const space = new Workspace({
  "train.csv": trips(0, 400),
  "later.csv": trips(1, 200),
  "metres.csv": trips(1, 200, { scale: 1609 }),
  "reversed.csv": trips(1, 200, { isReversed: true }),
  "many.csv": trips(2, 21_000, { scale: 1609 }),
});

const LATE = "--target late --drop price";
const PRICE = "--target price --drop late";

describe.each([
  ["auto", `${LATE} --effort quick`, "logLoss"],
  ["cost", `${LATE} --effort quick --cost 5:1`, "cost"],
  ["one", `${LATE} --model logisticRegression`, "accuracy"],
  ["auc", `${LATE} --model logisticRegression --metric rocAuc --positive no`, "rocAuc"],
  ["number", `${PRICE} --effort quick`, "rmse"],
  ["linear", `${PRICE} --model ridge --metric mae`, "mae"],
])("a model from train (%s)", (name, flags, metric) => {
  beforeAll(() =>
    space.output(`train --data train.csv ${flags} --out ${name}.json`).then(() => {}),
  );

  test("scores as expected on rows like its own, with no warning", async () => {
    const result = await space.json(`test --load ${name}.json --data later.csv`);
    expect(result).toMatchObject({ drift: [], warnings: [], expected: { metric, worse: false } });
    const { observed, score, baseline } = result.expected;
    expect(Math.abs(observed - score)).toBeLessThan(Math.abs(observed - baseline));
    if (metric !== "cost") expect(observed).toBeCloseTo(result[metric], 9);
  });

  test("warns of a worse score, though no column has changed", async () => {
    const result = await space.json(`test --load ${name}.json --data reversed.csv`);
    expect(result).toMatchObject({ drift: [], expected: { worse: true } });
    expect(result.warnings).toEqual([expect.stringContaining("worse than expected")]);
  });
});

test("test gives log loss, AUC, the threshold and the changed columns", async () => {
  const { stdout, stderr } = await space.run("test --load cost.json --data metres.csv");
  expect(stdout).toMatch(/Log loss: \d+\.\d{3} +ROC AUC: 0\.\d{3}/);
  expect(stdout).toMatch(/Threshold: it answers 'yes' from a probability of \d+\.\d%/);
  expect(stdout).toMatch(/Expected cost per row: .* baseline's .* These rows give/);
  expect(stderr).toMatch(/warning: 'miles' has changed\. .* about 1,600 times larger .* \d+% of/);
});

test("predict warns on standard error, and only of a change", async () => {
  const { stdout, stderr } = await space.run("predict --load one.json --data many.csv");
  expect(stdout.trim().split("\n")).toHaveLength(21_001);
  expect(stderr).toMatch(/^warning: 'miles' has changed\. .*unit.*\n$/);
  expect((await space.run("predict --load one.json --data later.csv")).stderr).toBe("");
  expect((await space.run("predict --load one.json 48 5")).stderr).toBe("");
});

test("a model with no profile is tested without one", async () => {
  const rows = [40, 45, 60, 65].map((miles) => ({ miles }));
  space.write("bare.json", saveModel(gaussianNB().fit(rows, ["no", "no", "yes", "yes"])));
  const result = await space.json("test --load bare.json --data later.csv --target late");
  expect(result).toMatchObject({ expected: null, drift: null, threshold: null });
  expect(result.rocAuc).toBeGreaterThan(0.9);
});

test("a value that a typed row lacks is named once, and not as drift", async () => {
  await space.output(
    "train --data - --model tree --out typed.json",
    csvOf("a,b,y", 3000, (i) => [i % 7, i % 11, i % 7 > 3]),
  );
  const { stderr } = await space.run("predict --load typed.json a=1");
  expect(stderr).toBe("Not given, and so missing: 'b'.\n");
});

test("a value far outside the training range is named, typed or alone in a file", async () => {
  const typed = await space.run("predict --load one.json 480 5");
  expect(typed.stderr).toMatch(/^warning: The row has 480 for 'miles', which is far outside.*\n$/);
  const filed = await space.run("predict --load one.json", "miles,load\n80450,5\n");
  expect(filed.stderr).toMatch(/^warning: 'miles' has changed\. .* far above/);
});

test("text that is swapped with numbers is refused as a swap, and not as a bad cell", async () => {
  const table = (header: string): string =>
    csvOf(header, 200, (i) => [i % 40, ["red", "blue"][i % 2], i % 40 > 9]);
  await space.output("train --data - --model tree --out mixed.json", table("size,hue,y"));
  for (const command of ["test", "predict"]) {
    const { stderr } = await space.run(
      `${command} --load mixed.json --data -`,
      table("hue,size,y"),
    );
    expect(stderr).toMatch(/^error: 'size' looks swapped with 'hue'/);
  }
  const { stderr } = await space.run("predict --load mixed.json", "size,hue\nbig,red\n");
  expect(stderr).toContain("'big' in line 2");
});
