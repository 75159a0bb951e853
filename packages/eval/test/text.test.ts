import {
  classificationReport,
  confusionMatrix,
  formatClassificationReport,
  formatConfusionMatrix,
  formatTable,
} from "@sepal/eval";
import { expect, test } from "vitest";

const truth = ["cat", "cat", "cat", "dog"];
const predicted = ["cat", "cat", "dog", "dog"];

test("a table puts words left and figures right, with the same decimals down a column", () => {
  const rows = [
    ["tree", 1, 12, "5%"],
    ["baseline", 0.5, 3, "12.5%"],
    ["none", Number.NaN],
  ];
  expect(
    formatTable(rows, { header: ["model", "f1", "n", "share"], digits: 2 }).split("\n"),
  ).toEqual([
    "model       f1   n  share",
    "--------  ----  --  -----",
    "tree      1.00  12     5%",
    "baseline  0.50   3  12.5%",
    "none         -",
  ]);
});

test("wide and combining characters keep the columns in line", () => {
  expect(
    formatTable([
      ["猫", 1],
      ["e\u0301", 2],
    ]),
  ).toBe("猫  1\ne\u0301   2");
});

test("no cell or title can steer the terminal", () => {
  expect(formatTable([["\u001b[2J\n"]], { header: ["\r"] })).not.toMatch(/[^\P{Cc}\n]|J\n/u);
});

test("a confusion matrix has a line for each true class", () => {
  expect(formatConfusionMatrix(confusionMatrix(truth, predicted)).split("\n")).toEqual([
    "actual \\ predicted  cat  dog",
    "------------------  ---  ---",
    "cat                   2    1",
    "dog                   0    1",
  ]);
});

test("a classification report has the classes, the accuracy and the averages", () => {
  expect(formatClassificationReport(classificationReport(truth, predicted)).split("\n")).toEqual([
    "class             precision  recall     f1  support",
    "----------------  ---------  ------  -----  -------",
    "cat                   1.000   0.667  0.800        3",
    "dog                   0.500   1.000  0.667        1",
    "",
    "accuracy                             0.750        4",
    "macro average         0.750   0.833  0.733        4",
    "weighted average      0.875   0.750  0.767        4",
  ]);
});
