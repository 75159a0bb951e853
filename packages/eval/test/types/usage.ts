// Compiled by types.test.ts, and never run.
import { loadIris, Table } from "@sepal/datasets";
import { crossValidate, f1, gridSearch } from "@sepal/eval";
import {
  affine,
  createPool,
  decisionTree,
  gaussianNB,
  type Label,
  loadModel,
  type Model,
  pipeline,
  randomForest,
  saveModel,
} from "@sepal/models";
import { expectTypeOf } from "vitest";

type Species = "setosa" | "versicolor" | "virginica";
const { X, y } = loadIris().xy("species");
const staff = Table.fromRecords([
  { pay: 1, flagged: true },
  { pay: 2, flagged: false },
]);
const search = gridSearch({ maxDepth: [2, 4] }, (options) => decisionTree(options));

// These are the right spellings of what must fail below.
gridSearch({ maxDepth: [2], minSamplesLeaf: [1] }, decisionTree);
gridSearch({ maxDepth: [2], criterion: ["gini"] }, (grid) => decisionTree({ ...grid, seed: 1 }));
gridSearch([{ maxDepth: [2] }, { minSamplesLeaf: [1] }], (options) => decisionTree(options));

// A metric of one's own may name the labels' type, and a search keeps that of its options.
const agreed = (truth: Species[], predicted: Species[]): number =>
  Number(truth[0] === predicted[0]);
const byOwnMetric = gridSearch({ maxDepth: [2, 4] }, decisionTree, { metric: agreed });
expectTypeOf(byOwnMetric.fit(X, y).bestParams.maxDepth).toEqualTypeOf<2 | 4>();

// Predictions have the type of the labels.
const model = pipeline(affine(), gaussianNB()).fit(X, y);
expectTypeOf(model.predict(X)).toEqualTypeOf<Species[]>();
expectTypeOf(model.classes).toEqualTypeOf<readonly Species[]>();
expectTypeOf(await model.predictAsync(X)).toEqualTypeOf<Species[]>();
expectTypeOf((await randomForest().fitAsync(X, y)).predict(X)).toEqualTypeOf<Species[]>();
expectTypeOf(search.fit(X, y).predict(X)).toEqualTypeOf<Species[]>();
expectTypeOf((await crossValidate(search, X, y)).predictions.predicted).toEqualTypeOf<Species[]>();
expectTypeOf(gaussianNB().fit(X, staff.xy("flagged").y).predict(X)).toEqualTypeOf<boolean[]>();

// A loaded model has the type of what was saved, or the one that is named.
expectTypeOf(loadModel(saveModel(model))).toEqualTypeOf(model);
expectTypeOf(loadModel(saveModel(search.fit(X, y)))).toEqualTypeOf<Model<Species>>();
expectTypeOf(loadModel(saveModel(affine().fit(X)))).toHaveProperty("transform");
expectTypeOf(loadModel("{}").predict(X)).toEqualTypeOf<Label[]>();
expectTypeOf(loadModel<Model<Species>>("{}").predict(X)).toEqualTypeOf<Species[]>();

// @ts-expect-error: a misspelt option
randomForest({ nEstimator: 10 });
// @ts-expect-error: a misspelt option beside a right one
createPool({ threads: 2, wroker: undefined });
// @ts-expect-error: a misspelt value
decisionTree({ criterion: "ginni" });
// @ts-expect-error: a misspelt grid key
gridSearch({ maxDeph: [2, 4] }, (options) => decisionTree(options));
// @ts-expect-error: a misspelt grid key, with the factory passed as it is
gridSearch({ maxDeph: [2, 4] }, decisionTree);
// @ts-expect-error: a misspelt grid key beside a right one
gridSearch({ maxDepth: [2], minSampleLeaf: [1] }, (options) => decisionTree(options));
// @ts-expect-error: the same, spread among fixed options
gridSearch({ maxDepth: [2], minSampleLeaf: [1] }, (grid) => decisionTree({ ...grid, seed: 1 }));
// @ts-expect-error: the same, with the factory passed as it is
gridSearch({ maxDepth: [2], minSampleLeaf: [1] }, decisionTree);
// @ts-expect-error: a misspelt value in a grid
gridSearch({ criterion: ["gini", "entrophy"] }, (options) => decisionTree(options));
// @ts-expect-error: a misspelt column of a bundled table
loadIris().xy("specie");
// @ts-expect-error: a misspelt column of records
staff.select("pya");
// @ts-expect-error: a column that was dropped
staff.drop("pay").xy("pay");
// @ts-expect-error: a metric that was not asked for
(await crossValidate(search, X, y, { metrics: { f1: f1() } })).pooled.recall;
// @ts-expect-error: a spec is not a model
gaussianNB().predict(X);
// @ts-expect-error: only what is fitted can be saved
saveModel(gaussianNB());
