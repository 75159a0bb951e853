import { fileURLToPath } from "node:url";
import { loadIris } from "@sepal/datasets";
import { accuracy, fromRecipe, holdOutFor, trainTestSplit } from "@sepal/eval";
import { expect, test } from "vitest";
import { Workspace } from "../../../packages/cli/test/workspace.js";
import { expectClose, reference } from "../../../testing/index.js";
import { STUDY } from "../src/study.js";

const cli = new Workspace({}, fileURLToPath(new URL("../dist/main.js", import.meta.url)));
const { X, y } = loadIris().xy("species");

test("with no arguments it shows the loss, the predictions, the confusion and the accuracy", async () => {
  const { status, stdout, stderr } = await cli.run("");
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toContain("112 rows to train on and 38 rows held out, seed 0");
  expect(stdout).toMatch(/epoch +loss\n.*\n +0 +[\d.]+\n +200 +[\d.]+\n/);
  expect(stdout).toMatch(/row +actual +predicted +probability/);
  expect(stdout).toMatch(/actual \\ predicted +setosa +versicolor +virginica/);
  expect(stdout).toMatch(/Test accuracy: [\d.]+% \(\d+ of 38 rows/);
});

test("exceeds 90% by default, on the rows that a stratified trainTestSplit holds out", async () => {
  const result = await cli.json("");
  expect(result).toMatchObject({
    model: "study",
    trainRows: 112,
    testRows: 38,
    features: X.columnNames,
    classes: ["setosa", "versicolor", "virginica"],
  });
  expect(result.accuracy).toBeGreaterThan(0.9);
  expect(result.loss.at(-1).loss).toBeLessThan(result.loss[0].loss / 3);
  const held = trainTestSplit(X, y, { stratify: true }).test.sort();
  expect(result.predictions.map(({ row }: { row: number }) => row - 1)).toEqual([...held]);
});

test("averages at least 95% over seeds 0 to 49", () => {
  const scores = Array.from({ length: 50 }, (_, seed) => {
    const { train, test } = holdOutFor({ task: "classification", y }, { seed });
    const labelsOf = (rows: Int32Array): string[] => Array.from(rows, (row) => y[row]);
    const model = fromRecipe(STUDY, { seed }).fit(X.take(train), labelsOf(train));
    return accuracy()(labelsOf(test), model.predict(X.take(test)));
  });
  expect(scores.reduce((sum, score) => sum + score) / scores.length).toBeGreaterThanOrEqual(0.95);
});

test("is the published network: from the reference's start it has the reference's loss", () => {
  const { rowOrder, startWeights, summedLossBeforeEpoch } = reference("iris");
  const start = [{ weights: startWeights.hidden }, { weights: startWeights.output }];
  const rows: number[] = rowOrder.slice(0, 112);
  const estimator = fromRecipe(STUDY, { options: { initialWeights: start } });
  const { lossCurve } = estimator.fit(
    X.take(rows),
    rows.map((row) => y[row]),
  ).final;
  expectClose(
    Object.keys(summedLossBeforeEpoch).map((epoch) => 112 * lossCurve[Number(epoch)]),
    Object.values(summedLossBeforeEpoch),
    1e-6,
  );
});

test("takes the network's flags, a seed and folds", async () => {
  const result = await cli.json(
    "train --epochs 50 --learning-rate 0.5 --hidden 6,4 --seed 3 --cv 3",
  );
  expect(result.options).toEqual({ maxIter: 50, learningRateInit: 0.5, hiddenLayerSizes: [6, 4] });
  expect(result.loss.at(-1).epoch).toBe(49);
  expect(result.cv.scores).toHaveLength(3);
  expect(result.seed).toBe(3);
});

test("predicts a species with the model that the build saved", async () => {
  const [{ label, probabilities }] = await cli.json("predict 5.1 3.5 1.4 0.2");
  expect(label).toBe("setosa");
  expectClose(probabilities.setosa + probabilities.versicolor + probabilities.virginica, 1);
  expect(await cli.output("predict 6.7,3.0,5.8,2.3")).toMatch(
    /^label,p\(setosa\),p\(versicolor\),p\(virginica\)\nvirginica,/,
  );
});

test("that model knows the usual spellings of Iris's columns", async () => {
  const csv = "Petal.Width,PetalLengthCm,sepal width (cm),SEPAL_LENGTH\n0.2,1.4,3.5,5.1\n";
  expect(await cli.json("predict", csv)).toEqual(await cli.json("predict 5.1 3.5 1.4 0.2"));
});
