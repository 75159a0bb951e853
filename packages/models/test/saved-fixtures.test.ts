import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { type FittedTransformer, loadModel, type Model, saveModel } from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { BUILT_IN } from "../dist/persist/built-in.js";
import { answersOf } from "./saved-answers.js";

const folder = new URL("fixtures/saved/", import.meta.url);
const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
  name.endsWith(".json"),
);

test.each(files)("the saved model %s opens, gives what it gave, and saves again", (name) => {
  const { saved, query, labels, values } = JSON.parse(readFileSync(new URL(name, folder), "utf8"));
  const loaded = loadModel<Model | FittedTransformer>(JSON.stringify(saved));
  expect(loaded.kind).toBe(saved.model.spec.kind);
  for (const fitted of [loaded, loadModel(saveModel(loaded))]) {
    const answers = answersOf(fitted, query);
    expect(answers.labels).toEqual(labels);
    expectClose(answers.values, values, 1e-12);
  }
});

test("every built-in kind has a saved model, from `pnpm -C packages/models fixtures`", () => {
  const lacking = BUILT_IN.filter(
    ({ kind }) => !files.some((name) => basename(name) === `${kind}.json`),
  );
  expect(lacking.map(({ kind }) => kind)).toEqual([]);
});
