import { dateParts, loadModel, saveModel } from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { namesOf } from "./sample.js";

const X = [
  { size: 1, when: new Date("1969-12-28T18:00:00Z"), day: new Date("2024-03-04") },
  { size: 2, when: new Date("1970-02-02T06:00:00Z"), day: new Date("2024-03-11") },
  { size: 3, when: null, day: new Date("2024-03-18") },
];

test("gives the parts that vary, in UTC, and leaves other columns and missing dates alone", () => {
  const fitted = dateParts().fit(X);
  expect(namesOf(fitted.transformToFrame(X))).toEqual([
    "size",
    "when (trend)",
    "when (hour)",
    "when (weekday)",
    "when (month)",
    "day (trend)",
  ]);
  expect(fitted.origins).toEqual(["size", "when", "when", "when", "when", "day"]);
  expectClose(fitted.transform(X), [
    [1, -3.25, 18, 7, 12, 19786],
    [2, 32.25, 6, 1, 2, 19793],
    [3, null, null, null, null, 19800],
  ]);
  expect(loadModel(saveModel(fitted)).transformToFrame(X)).toEqual(fitted.transformToFrame(X));
});

test("takes the columns and parts that it is told to, and refuses a column that is no date", () => {
  const fitted = dateParts({ select: ["when"], parts: ["month"] }).fit(X);
  expect(namesOf(fitted.transformToFrame(X))).toEqual(["size", "when (month)", "day"]);
  expect(() => dateParts({ select: ["size"] }).fit(X)).toThrow(/needs dates, but column 'size'/);
});
