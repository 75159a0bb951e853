import {
  autoPrepare,
  columns,
  gaussianNB,
  imputer,
  logisticRegression,
  minMaxScaler,
  oneHot,
  pipeline,
  selectKBest,
  standardScaler,
} from "@sepal/models";
import { describe, expect, test } from "vitest";
import { expectClose, fixture } from "../../../testing/index.js";

const sklearn = fixture(import.meta.url, "transformers");

const staff = Array.from({ length: 60 }, (_, row) => ({
  id: `staff ${row}`,
  age: row === 0 ? null : 20 + row,
  team: ["sales", "Sales ", "legal"][row % 3],
  remote: row % 4 === 0,
}));
const y = staff.map(({ team }) => team === "legal");

describe("pipeline", () => {
  test("is scikit-learn's, with columns inside it", () => {
    const { gaps } = sklearn.tables;
    const groups = [
      { select: [3, 0], apply: standardScaler() },
      { select: [1], apply: minMaxScaler() },
    ];
    const spec = pipeline(
      imputer(),
      columns(groups, { remainder: "passthrough" }),
      selectKBest({ k: 3 }),
      gaussianNB(),
    );
    expectClose(
      spec.fit(gaps.slice(0, 60), sklearn.y).predictProba(gaps.slice(60)),
      sklearn.composed,
    );
  });

  test("shows its fitted steps, and passes on their warnings", () => {
    const model = pipeline(autoPrepare(), gaussianNB()).fit(staff, y);
    expect(model.steps[0].dropped).toEqual(["id"]);
    expectClose(model.final.priors, [2 / 3, 1 / 3]);
    expect(model.warnings).toEqual([expect.stringContaining("left out 'id'")]);
  });

  test("credits contributions to the columns that the user gave", () => {
    const { features, contributions } = pipeline(autoPrepare(), logisticRegression())
      .fit(staff, y)
      .explain([staff[2]]);
    expect(features).toEqual(["id", "age", "team", "remote"]);
    expect(contributions[1].get(0, 0)).toBe(0);
    expect(contributions[1].get(0, 2)).toBeGreaterThan(1);
  });

  test("names a step that is out of place", () => {
    // @ts-expect-error: a classifier can only come last.
    expect(() => pipeline(gaussianNB(), gaussianNB())).toThrow(
      "Step 1 of the pipeline is gaussianNB.",
    );
  });
});

describe("columns", () => {
  test("selects by name, drops the rest, and names its output", () => {
    const fitted = columns([
      { select: ["remote"], apply: oneHot() },
      { select: ["age"], apply: "passthrough" },
    ]).fit(staff);
    expect(fitted.transformToFrame(staff).columns.map(({ name }) => name)).toEqual([
      "remote=false",
      "remote=true",
      "age",
    ]);
    expectClose(fitted.transform(staff.slice(0, 2)), [
      [0, 1, null],
      [1, 0, 21],
    ]);
  });

  test("refuses a column that is not there", () => {
    expect(() => columns([{ select: ["pay"], apply: "drop" }]).fit(staff)).toThrow(
      /no column 'pay'/,
    );
    expect(() => columns([{ select: [4], apply: "drop" }]).fit(staff)).toThrow(/no column index 4/);
  });
});
