import { minMaxScaler, pipeline, selectKBest } from "@sepal/models";
import { expect, test } from "vitest";
import { blobs } from "./sample.js";

const { X, y } = blobs(20, 4, 2);

test("a small transformed table can be transferred without harm to later ones", () => {
  const fitted = pipeline(minMaxScaler(), selectKBest({ k: 2 })).fit(X, y);
  const { data } = fitted.transform(X);
  expect(data.buffer.byteLength).toBe(data.byteLength);
  const moved = structuredClone(data, { transfer: [data.buffer as ArrayBuffer] });
  expect(fitted.transform(X).data).toEqual(moved);
});
