import { createHash } from "node:crypto";
import { Table } from "@sepal/datasets";
import { loadModel } from "@sepal/models";
import { expect, test } from "vitest";
import { Workspace } from "../workspace.js";
import { claims } from "./running.js";

const csv = Table.fromRecords(claims()).toCsv();
const TABLE = [
  "report",
  "--data",
  "./my claims.csv",
  "--target",
  "outcome",
  "--folds",
  "2",
  "--effort",
  "quick",
];
const workspace = new Workspace({ "my claims.csv": csv, "notes.txt": "mine" });

test("one run writes the page, the ranking and the model, and JSON that threads do not change", async () => {
  const words = [...TABLE, "--json", "--scores", "s.csv", "--save-model", "m.json"];
  const one = await workspace.output([...words, "--threads", "1"]);
  // It replaces its own three files.
  expect(await workspace.output([...words, "--threads", "2"])).toBe(one);
  expect(JSON.parse(one)).toMatchObject({
    honest: { rows: 48, splits: 2, precision: expect.any(Number), f2: expect.any(Number) },
    method: {
      sha256: createHash("sha256").update(csv).digest("hex"),
      command: "sepal report --data 'my claims.csv' --target outcome --folds 2 --effort quick",
    },
  });
  expect(workspace.read("sepal-report.html")).toMatch(/^<!doctype html>/);
  const lines = workspace.read("s.csv").trimEnd().split("\n");
  expect([lines[0], lines.length]).toEqual(["rank,row,id,label,score,drivers", 49]);
  const fresh = [2500, 300].map((amount) => ({
    ...claims()[0],
    amount,
    age: null,
    region: "west",
  }));
  expect(loadModel(workspace.read("m.json")).predict(fresh)).toEqual(["fraud", "honest"]);
});

test("a saved model is set against its expected score, with what has drifted", async () => {
  const rows = claims(240);
  const changed = rows.map((row) => ({ ...row, amount: Number(row.amount) / 100 }));
  const unknown = { ...changed[0], claim: "new", outcome: null };
  workspace.write("old.csv", Table.fromRecords(rows).toCsv());
  workspace.write("new.csv", Table.fromRecords([...changed, unknown]).toCsv());
  await workspace.output("train --data old.csv --target outcome --effort quick --out saved.json");
  const report = await workspace.json("report --load saved.json --data new.csv");
  expect(report).toMatchObject({
    saved: { expected: { worse: true }, drift: [{ column: "amount" }] },
    honest: { rows: 240, tp: 0 },
    ranking: { total: 241 },
  });
  expect(report.ranking.rows[0].id).toMatch(/^(C\d+|new)$/);
  expect(workspace.read("sepal-report.html")).toMatch(
    /clearly worse here.*changed in &#39;amount/s,
  );

  const brief = await workspace.output("report --load saved.json --data old.csv --brief");
  expect(brief).toContain("Caution: These are the model's training rows");
  expect(brief.split("\n").length).toBeLessThan(30);
  expect(
    await workspace.refusal("report --load saved.json --data old.csv --out saved.json --force"),
  ).toMatch(/it is the input/);
});

test("a saved model with no explanation of its own still gives reasons, for and against", async () => {
  await workspace.output(["train", ...TABLE.slice(1, 5), "--model", "knn", "--out", "knn.json"]);
  const { ranking } = await workspace.json(["report", ...TABLE.slice(1, 3), "--load", "knn.json"]);
  const effects = ranking.rows.map(({ drivers }: { drivers: { effect: number }[] }) =>
    drivers.reduce((sum, { effect }) => sum + effect, 0),
  );
  expect(effects[0]).toBeGreaterThan(0);
  expect(Math.min(...effects)).toBeLessThan(0);
});

test.each([
  [["--scores", TABLE[2]], /it is the input/],
  [["--out", "notes.txt"], /is not a report.*--force/],
  [["--scores", "notes.txt"], /is not a ranking/],
  [["--save-model", "notes.txt"], /is not a saved model/],
  [["--out", "nowhere/page.html"], /'nowhere' does not exist/],
  [["--out", "a", "--scores", "./a"], /--out and --scores both name/],
  [["--drop-row", "ann@mail.example"], /--drop-row '\[address\]' matches no row/],
  [["--load", "notes.txt"], /--effort is for training/],
  [["--target", "amount", "--cost", "5:1"], /--cost is for a class/],
  [["--drop", "outcome"], /so --drop cannot name it/],
])("%j is refused in one line, before any work", async (words, message) => {
  expect(await workspace.refusal([...TABLE, ...words])).toMatch(message);
  expect(["my claims.csv", "notes.txt"].map((name) => workspace.read(name))).toEqual([csv, "mine"]);
});

test("a table may be piped in, and a dropped column may hold anything", async () => {
  const dates = ["25/03/2024", "03/25/2024"];
  const lines = csv.trimEnd().split("\n");
  const input = lines.map((line, at) => `${line},${at === 0 ? "seen" : dates[at % 2]}\n`).join("");
  const piped = "report --data - --out piped.html";
  await workspace.output(
    `${piped} --target outcome --drop seen --effort quick --folds 2 --save-model piped.json`,
    input,
  );
  expect((await workspace.json(`${piped} --load piped.json`, input)).method).toMatchObject({
    file: "standard input",
    sha256: createHash("sha256").update(input).digest("hex"),
  });
});
