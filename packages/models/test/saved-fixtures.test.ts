import { existsSync, readFileSync } from "node:fs";
import { type FittedTransformer, loadModel, type Model } from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { BUILT_IN } from "../dist/persist/built-in.js";

test.each(BUILT_IN.map(({ kind }) => kind))("a saved %s opens and gives what it gave", (kind) => {
  const file = new URL(`fixtures/saved/${kind}.json`, import.meta.url);
  expect(existsSync(file), "a fixture from `pnpm -C packages/models fixtures`").toBe(true);
  const { saved, query, labels, values } = JSON.parse(readFileSync(file, "utf8"));
  const loaded = loadModel<Model | FittedTransformer>(JSON.stringify(saved));
  expect(loaded.kind).toBe(kind);
  if ("predict" in loaded) {
    expect(loaded.predict(query)).toEqual(labels);
    expectClose(loaded.predictProba(query), values, 1e-12);
  } else {
    const { columns } = loaded.transformToFrame(query);
    expectClose(
      columns.map((column) => column.values),
      values,
      1e-12,
    );
  }
});
