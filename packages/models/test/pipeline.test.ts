import {
  gaussianNB,
  imputer,
  kNeighbors,
  minMaxScaler,
  pipeline,
  selectKBest,
  standardScaler,
} from "@sepal/models";
import { expect, test } from "vitest";
import { blobs } from "./sample.js";

const { X, y } = blobs(60, 4, 3);
const query = blobs(20, 4, 3, 1, 3).X;

test("equals its steps, fitted by hand on the training rows", () => {
  const scaler = minMaxScaler().fit(X);
  const byHand = kNeighbors().fit(scaler.transform(X), y).predictProba(scaler.transform(query));
  const model = pipeline(minMaxScaler(), kNeighbors()).fit(X, y);
  expect(model.predictProba(query)).toEqual(byHand);
  expect([model.steps[0].dataMax, model.final.kind]).toEqual([scaler.dataMax, "kNeighbors"]);
});

test("is a transformer without a classifier, and nests", () => {
  const nested = pipeline(pipeline(standardScaler(), selectKBest({ k: 2 })), gaussianNB());
  const flat = pipeline(standardScaler(), selectKBest({ k: 2 }), gaussianNB());
  expect(nested.fit(X, y).predictProba(query)).toEqual(flat.fit(X, y).predictProba(query));
});

test("hands weights to the steps that use them, and refuses them if the classifier cannot", () => {
  const options = { sampleWeight: y.map((label) => label + 1) };
  const { steps } = pipeline(imputer(), standardScaler(), gaussianNB()).fit(X, y, options);
  expect(steps[1].means).toEqual(standardScaler().fit(X, y, options).means);
  expect(() => pipeline(imputer(), kNeighbors()).fit(X, y, options)).toThrow(
    /kNeighbors cannot use sample weights/,
  );
});

test("says so when a step leaves no column", () => {
  expect(() => pipeline(imputer(), gaussianNB()).fit([[null]], [0])).toThrow(
    /No column is left for gaussianNB/,
  );
});
