// Saves a small model of each built-in kind that has no fixture in today's format.
// It never replaces one, since a fixture stands for files that users have.
// Run it with `pnpm -C packages/models fixtures`.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { type Estimator, saveModel, type Transformer } from "@sepal/models";
import { BUILT_IN } from "../dist/persist/built-in.js";
import { blobs } from "./sample.js";
import { answersOf } from "./saved-answers.js";
import { specs } from "./specs/index.js";

const SMALL = { nEstimators: 2, maxIter: 3, minSamplesLeaf: 5, hiddenLayerSizes: [3] };
const COLOURS = ["red", "green", "blue", "red"];

type AnySpec = Estimator | Transformer;

/** Rows with gaps and text where the estimator takes them, so that its state has those parts. */
function recordsFor({ definition, options }: AnySpec, X: number[][]): object[] {
  // What a composite accepts depends on the estimators inside it.
  const isComposite = ["estimator", "steps", "groups", "members"].some((name) => name in options);
  const { gaps, text } = (!isComposite && definition.accepts) || {};
  return X.map(([x0, x1, x2, x3], row) => ({
    x0,
    x1: gaps && row % 5 === 0 ? null : x1,
    x2,
    // Labels take turns too, so the colour says something of the class.
    x3: text && options.strategy !== "mean" ? COLOURS[(row % 3) + (row % 2)] : x3,
  }));
}

const folder = new URL("fixtures/saved/v2/", import.meta.url);
mkdirSync(folder, { recursive: true });
for (const factory of BUILT_IN) {
  const file = new URL(`${factory.kind}.json`, folder);
  if (existsSync(file)) continue;
  const listed = Object.values(specs).find(({ kind }) => kind === factory.kind);
  if (!listed) throw new Error(`Add a spec of ${factory.kind} to test/specs first.`);
  const smaller = Object.entries(SMALL).filter(([name]) => name in listed.options);
  const spec: AnySpec = factory({ ...listed.options, ...Object.fromEntries(smaller) } as never);

  const { X, y } = blobs(60, 4, 3, 0, 2);
  const rows = recordsFor(
    spec,
    X.map((row) => row.map(Math.round)),
  );
  const query = rows.slice(0, 6);
  const fitted = spec.fit(rows, y);
  const saved = JSON.parse(saveModel(fitted));
  writeFileSync(file, `${JSON.stringify({ saved, query, ...answersOf(fitted, query) })}\n`);
  console.log(`Added ${factory.kind}`);
}
