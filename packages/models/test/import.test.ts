import { loadModel, type Model, type RegressionModel, saveModel } from "@sepal/models";
import { importModel } from "@sepal/models/import";
import { describe, expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { bytesOf, type ImportCase, importCases } from "./import-cases.js";

type Imported = Model | RegressionModel;

/** In the library's form. `hasOneScore` is for two classes, of which it then gives the second. */
function predictionsOf(model: Imported, rows: ImportCase["rows"], hasOneScore: boolean): unknown[] {
  if (!("predictProba" in model)) return model.predict(rows);
  const probabilities = model.predictProba(rows).toArray();
  return hasOneScore ? probabilities.map((row) => row[1]) : probabilities;
}

describe.each(importCases)("$file", ({ file, options, rows, predictions, contributions }) => {
  const tolerance = file.startsWith("lightgbm") ? 1e-9 : 1e-5;
  const hasOneScore = typeof predictions[0] === "number";

  test("predicts what its library does, and the same bits once saved", () => {
    const model = importModel(bytesOf(file), options);
    const own = predictionsOf(model, rows, hasOneScore);
    expectClose(own, predictions, tolerance);
    expect(
      predictionsOf(loadModel<Imported>(saveModel<Imported>(model)), rows, hasOneScore),
    ).toEqual(own);
  });

  test("has its library's contributions", () => {
    const explanation = importModel(bytesOf(file), options).explain(rows);
    const scores = explanation.contributions.map((matrix, output) =>
      matrix.toArray().map((row) => [...row, explanation.base[output]]),
    );
    const isLogOdds = explanation.scale === "log-odds";
    const own = rows.map((_, row) =>
      scores.slice(Number(isLogOdds)).flatMap((score) => score[row]),
    );
    const width = explanation.features.length + 1;
    // The log-odds of two classes that have a score each is the difference of those.
    const expected = contributions.map((row) =>
      isLogOdds && !hasOneScore ? row.slice(width).map((value, col) => value - row[col]) : row,
    );
    expectClose(own, expected, tolerance);
  });
});
