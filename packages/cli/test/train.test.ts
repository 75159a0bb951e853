import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { modelNamesFor } from "@sepal/eval";
import { loadModel } from "@sepal/models";
import { describe, expect, test } from "vitest";
import type { Json } from "../../../testing/index.js";
import { parseSetting } from "../src/flags/settings.js";
import { csvOf, fruit, Workspace } from "./workspace.js";

const cli = new Workspace({ "fruit.csv": fruit() });

describe.concurrent("train", () => {
  test("says which target, model and columns it took, and what it saved", async () => {
    const text = await cli.output(
      "train --data fruit.csv --drop chill --model forest --out said.json",
    );
    expect(text).toContain("The target is the last column, 'kind'");
    expect(text).toContain("autoPrepare → randomForest");
    expect(text).toContain("Left out as row numbers, names or ids: 'id'");
    expect(text).toContain("Left out by --drop: 'chill'");
    expect(text).toContain("trained again on all 60 rows");
  });

  test("saves a model of all rows, which the library loads", async () => {
    await cli.output(
      "train --data - --model baseline --out all.json",
      "a,b\n1,x\n2,x\n2,x\n1,x\n3,y\n",
    );
    expect(
      loadModel(cli.read("all.json"))
        .predictProba([{ a: 1 }])
        .toArray(),
    ).toEqual([[0.8, 0.2]]);
  });

  test("gives the same result and file on any number of threads", async () => {
    const run = async (threads: number): Promise<Json> => {
      const args = `train --data fruit.csv --cv 3 --effort quick --threads ${threads} --out ${threads}.json`;
      return { ...(await cli.json(args)), saved: cli.read(`${threads}.json`) };
    };
    expect(await run(1)).toEqual(await run(3));
  });

  test("standardises for a neighbour model, and passes --set on", async () => {
    const args = "train --data fruit.csv --model knn --set n_neighbors=3 --out knn.json";
    expect((await cli.json(args)).options).toEqual({ nNeighbors: 3 });
    const { steps, final } = loadModel(cli.read("knn.json")) as Json;
    expect([steps[0].spec.options.standardize, final.spec.options.nNeighbors]).toEqual([true, 3]);
  });

  test("merges spellings of a label, and sets aside rows without one", async () => {
    const csv = `${fruit()}61,120,red,1,APPLE\n62,130,red,1,\n`;
    const { classes, rows, notes } = await cli.json("train --data - --model tree", csv);
    expect({ classes, rows }).toEqual({ classes: ["apple", "lemon", "melon"], rows: 61 });
    expect(notes.join()).toMatch(/'APPLE' as 'apple'.*Set aside 1 row with no label/);
  });

  test("trains on a class of one row, and says that it is not scored", async () => {
    const result = await cli.json("train --data - --model tree", `${fruit()}61,5,blue,1,berry\n`);
    expect(result.classes).toContain("berry");
    expect(result.warnings.join()).toContain("says nothing of 'berry'");
  });

  test("counts a warning's rows from 1, those without a label included", async () => {
    const rows = Array.from({ length: 30 }, (_, i) => [1.5 + i * i, (i * 37) % 101, (i * 53) % 89]);
    const total = [0, 1, 2].map((col) => rows.reduce((sum, row) => sum + row[col], 0));
    const lines = [...rows, total].map((row, i) => `${row},${i % 2}`);
    const { warnings } = await cli.json(
      "train --data - --model tree",
      `a,b,c,y\n1,2,3,\n${lines.join("\n")}`,
    );
    expect(warnings.join()).toContain("Row 32 is the sum");
  });

  test("a dropped column may hold anything", async () => {
    const csv = `${fruit()}61,120,red,oops,apple\n`;
    expect(await cli.refusal("train --data - --model tree", csv)).toMatch(
      /'oops' in line 62.*Use --missing 'oops'.*Use --kinds 'chill=string'/,
    );
    expect((await cli.json("train --data - --model tree --drop chill", csv)).rows).toBe(61);
  });

  test("names an infinite value, and takes it as missing if told to", async () => {
    const csv = `${fruit()}61,inf,red,1,apple\n`;
    expect(await cli.refusal("train --data - --model tree", csv)).toContain(
      "'weight' has Infinity in row 61",
    );
    expect((await cli.json("train --data - --model tree --missing inf", csv)).rows).toBe(61);
  });

  test("never writes over its input, under any name", async () => {
    symlinkSync("fruit.csv", join(cli.folder, "link.csv"));
    expect(await cli.refusal("train --data fruit.csv --out link.csv")).toContain("it is the input");
    expect(cli.read("fruit.csv")).toBe(fruit());
  });

  test.each([
    ["--task regression", "regression needs numbers"],
    ["--model ridge", "ridge cannot predict a class"],
    ["--target sort", "There is no column 'sort'"],
    ["--epochs 5", "--epochs does not apply to auto. Use it with --model mlp"],
    ["--model svm", "There is no model 'svm'"],
    ["--set maxDepth=3", "name a kind with --model"],
    ["--model tree --effort quick", "--effort does not apply to decisionTree"],
    ["--metric mae", "'mae' does not apply to classification"],
    ["--metric f1", "Name the one to find with --positive"],
    ["--positive apple", "--positive needs --cost"],
    ["--cost 1,000", "as in 500:20"],
    ["--model forest --set depth=3", "randomForest has no option 'depth'"],
    ["--model forest --set maxDepth=deep", "maxDepth must be"],
    ["--model mlp --epochs 5 --set maxIter=6", "'maxIter' is set twice"],
    ["--cv 30", "the largest has 20 rows. Lower --cv"],
    ["--seed -1", "must be a whole number"],
  ])("refuses %s, and writes nothing", async (flags, message) => {
    expect(await cli.refusal(`train --data fruit.csv --out no.json ${flags}`)).toContain(message);
    expect(existsSync(join(cli.folder, "no.json"))).toBe(false);
  });

  test("four rows are enough, and two are not", async () => {
    const result = await cli.json("train --data - --model tree", "a,b\n1,x\n2,x\n8,y\n9,y\n");
    expect([result.trainRows, result.testRows]).toEqual([2, 2]);
    expect(await cli.refusal("train --data - --model tree", "a,b\n1,x\n9,y\n")).toContain(
      "none can be held out",
    );
  });
});

test.each([
  ["maxDepth=5", ["maxDepth", 5]],
  ["alpha=1e-3", ["alpha", 0.001]],
  ["max_depth=None", ["maxDepth", null]],
  ["bootstrap=False", ["bootstrap", false]],
  ["C=.5", ["C", 0.5]],
  ["criterion=log_loss", ["criterion", "log_loss"]],
  ["hiddenLayerSizes=32,16", ["hiddenLayerSizes", [32, 16]]],
  ['classWeight={"a":2}', ["classWeight", { a: 2 }]],
])("--set reads %s", (text, setting) => {
  expect(parseSetting(text)).toEqual(setting);
});

describe.concurrent("compare", () => {
  test("ranks every model, and the baseline last", async () => {
    const { models, failed, folds } = await cli.json("compare --data fruit.csv --effort quick");
    const names = models.map(({ model }: Json) => model);
    expect(names.toSorted()).toEqual(["auto", ...modelNamesFor("classification")].sort());
    expect({ failed, folds }).toEqual({ failed: [], folds: 5 });
    expect(models[0].accuracy).toBe(1);
    expect(models.at(-1)).toMatchObject({ model: "baseline", accuracy: 1 / 3 });
  });

  test("uses the folds of train --cv", async () => {
    const [{ models }, { cv }] = await Promise.all([
      cli.json("compare --data fruit.csv --model knn --seed 2"),
      cli.json("train --data fruit.csv --model knn --seed 2 --cv 5"),
    ]);
    expect(models[0]).toMatchObject({ model: "kNeighbors", accuracy: cv.accuracy });
  });

  test("samples a long table, and says so", async () => {
    const text = await cli.output("compare --data fruit.csv --model tree --max-rows 30");
    expect(text).toContain("a stratified sample of 30 rows. --max-rows 60 takes all");
  });

  test("goes on past a model that a tiny table cannot fit", async () => {
    const { models, failed } = await cli.json("compare --data -", "a,b\n1,x\n2,x\n8,y\n9,y\n");
    expect(failed.map(({ model }: Json) => model)).toContain("kNeighbors");
    expect(models.map(({ model }: Json) => model)).toContain("decisionTree");
  });
});

describe.concurrent("what is said of a column is said once", () => {
  const table = csvOf("x,ticket,price", 300, (i) => [
    i % 17,
    i < 30 ? `T${i}` : "",
    (i % 17) * 1.5 + (i % 5),
  ]);

  test.each(["--effort quick", "--model ridge --out once.json"])("by train %s", async (flags) => {
    const { stdout, stderr } = await cli.run(`train --data - --use ticket ${flags}`, table);
    expect(`${stdout}${stderr}`.match(/.*'ticket'.*/g)).toEqual([
      expect.stringContaining("Not used"),
    ]);
  });
});
