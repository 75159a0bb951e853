import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Table } from "@sepal/datasets";
import { loadModel } from "@sepal/models";
import { expect, test } from "vitest";
import { claims, enronReport, temporaryFolder } from "./running.js";

const folder = temporaryFolder();
const csv = Table.fromRecords(claims()).toCsv();
const TABLE = ["--data", "my claims.csv", "--target", "outcome"];
writeFileSync(join(folder, TABLE[1]), csv);

function read(file: string): string {
  return readFileSync(join(folder, file), "utf8");
}

test("one run writes the page, the ranking and the model, and JSON that threads do not change", () => {
  const words = [...TABLE, "--folds", "2", "--json", "--out", "page.html"];
  const one = enronReport(folder, ...words, "--threads", "1");
  const two = enronReport(
    folder,
    ...words,
    "--threads",
    "2",
    "--scores",
    "s.csv",
    "--save-model",
    "m.json",
  );
  expect(two.stdout).toBe(one.stdout);
  expect(two.stderr).toContain("Estimating honestly");
  expect(JSON.parse(one.stdout)).toMatchObject({
    replay: [],
    honest: { rows: 48, splits: 2, precision: expect.any(Number), f2: expect.any(Number) },
    method: {
      sha256: createHash("sha256").update(csv).digest("hex"),
      command: "enron-report --data 'my claims.csv' --target outcome --folds 2",
    },
  });
  expect(read("page.html")).toMatch(/^<!doctype html>/);
  const lines = read("s.csv").trimEnd().split("\n");
  expect([lines[0], lines.length]).toEqual(["rank,row,id,label,score,drivers", 49]);
  const fresh = [2500, 300].map((amount) => ({
    ...claims()[0],
    amount,
    age: null,
    region: "west",
  }));
  expect(loadModel(read("m.json")).predict(fresh)).toEqual(["fraud", "honest"]);
});

test.each([
  [[], /--download.*--data.*--sample/],
  [["--data", TABLE[1]], /not the Enron table.*name its label with --target/],
  [["--sample", "--drop", "bonus"], /are for a table of your own/],
  [[...TABLE, "--scores", TABLE[1]], /it is the input/],
  [["--sample", "--out", "nowhere/page.html"], /'nowhere' does not exist/],
  [["--sample", "--out", "a", "--scores", "./a"], /--out and --scores both name/],
  [[...TABLE, "--drop-row", "ann@mail.example"], /--drop-row '\[address\]' matches no row/],
])("%j is refused in one line, before any work", (words, message) => {
  const { status, stdout, stderr } = enronReport(folder, ...words);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toMatch(message);
  expect([read(TABLE[1]), existsSync(join(folder, "enron-report.html"))]).toEqual([csv, false]);
});

test("--help has examples", () => {
  expect(enronReport(folder, "--help").stdout).toMatch(/Examples:\n {2}enron-report --sample/);
});
