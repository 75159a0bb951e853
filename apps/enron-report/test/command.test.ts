import { Table } from "@sepal/datasets";
import { expect, test } from "vitest";
import { claims } from "../../../packages/cli/test/report/running.js";
import { enronWorkspace } from "./workspace.js";

const workspace = enronWorkspace({
  "claims.csv": Table.fromRecords(claims()).toCsv(),
  page: "mine",
});

test("a table of your own has the keys of the study, with nothing in them", async () => {
  const words = "--data claims.csv --target outcome --folds 2 --effort quick";
  expect(await workspace.json(`${words} --out page --force`)).toMatchObject({
    replay: [],
    study: null,
    method: { command: `enron-report ${words}` },
  });
  expect(workspace.read("page")).toMatch(/^<!doctype html>/);
});

test.each([
  ["", /--download.*--data.*--sample/],
  ["--data claims.csv", /not the Enron table.*name its label with --target/],
  ["--sample --drop bonus", /--drop is for a table of your own/],
])("'%s' is refused in one line", async (words, message) => {
  expect(await workspace.refusal(words)).toMatch(message);
});

test("--help has examples", async () => {
  expect(await workspace.output("--help")).toMatch(/Examples:\n.*\n {2}enron-report --sample/s);
});
