import { limits } from "@sepal/linalg";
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

test.each([
  ["gaussianNB", { cells: 5000 }, 1],
  ["kNeighbors", { savedCharacters: 5000 }, 0],
])("a %s that would be too large is refused before any is trained", async (model, lower, tries) => {
  Object.assign(limits, lower);
  const fit = vi.spyOn(Estimator.prototype, "fitAsync");
  const [data, out] = ["codes.csv", "model.json"].map((name) => `${cli.folder}/${name}`);
  await expect(runTrain({ data, out, model, seed: 0, threads: 1 }, {})).rejects.toMatchObject({
    code: "limit-exceeded",
  });
  // The one fit that is begun stops in its preparation.
  expect(fit).toHaveBeenCalledTimes(tries);
});
