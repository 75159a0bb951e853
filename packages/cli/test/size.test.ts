import { readFileSync } from "node:fs";
import { limits } from "@sepal/linalg";
import { loadModel, type Model, type PipelineDetails } from "@sepal/models";
import { Estimator } from "@sepal/models/internal";
import { afterEach, expect, test, vi } from "vitest";
import { runTrain } from "../src/commands/train.js";
import { csvOf, Workspace } from "./workspace.js";

const usual = { ...limits };
/** 400 rows that become 14 columns each: 5,600 cells, of which the held-out fit has 4,200. */
const cli = new Workspace({
  "codes.csv": csvOf("a,b,y", 400, (i) => ["pqrstuv"[i % 7], "pqrstuv"[(i >> 3) % 7], i % 3]),
});

afterEach(() => {
  Object.assign(limits, usual);
  vi.restoreAllMocks();
});

const [data, out] = ["codes.csv", "model.json"].map((name) => `${cli.folder}/${name}`);

test.each([
  ["gaussianNB", { cells: 5000 }, { out }],
  ["gaussianNB", { cells: 5000 }, { cv: 20 }],
  ["ridge", { cells: 5000 }, { out, task: "regression" as const }],
  // Its two columns would fit, but it holds all 14.
  ["kNeighbors", { savedCharacters: 50_000 }, { out }],
])("a %s past %j is refused before any fit, with a remedy", async (model, lower, more) => {
  Object.assign(limits, lower);
  const fit = vi.spyOn(Estimator.prototype, "fitAsync");
  const flags = { data, model, seed: 0, threads: 1, ...more };
  await expect(runTrain(flags, {})).rejects.toMatchObject({
    code: "limit-exceeded",
    parts: expect.arrayContaining([{ option: "maxCategories" }, { option: "drop" }]),
  });
  expect(fit).not.toHaveBeenCalled();
});

test("--set maxCategories narrows the table", async () => {
  await cli.output("train --data codes.csv --model bayes --set maxCategories=2 --out narrow.json");
  const { final } = loadModel(readFileSync(`${cli.folder}/narrow.json`, "utf8")) as Model &
    PipelineDetails;
  expect(final.columns.length).toBeLessThan(14);
});

test("a target of too many classes is refused by its name", async () => {
  const table = csvOf("x,shop", 2400, (i) => [i % 7, `s${i % 1100}`]);
  expect((await cli.run("train --data -", table)).stderr).toMatch(
    /'shop', has 1,100 classes, and the limit is 1,000\. .*--target/,
  );
});

test("warnings name no derived column, and no step that a command cannot add", async () => {
  const table = csvOf("shop,x,y", 2400, (i) => [
    `s${i % 118}`,
    i % 7,
    `c${i % 3 ? i % 4 : i % 59}`,
  ]);
  const bayes = await cli.run("train --data - --model bayes", table);
  expect(bayes.stderr).not.toContain("hardly use");
  const { stderr } = await cli.run("train --data - --model mlp --epochs 1", table);
  expect(stderr).toContain("did not converge within maxIter (1). Raise it.\n");
});
