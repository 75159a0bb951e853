import { describe, expect } from "vitest";
import { dataTest, type Json } from "../../../testing/index.js";
import { Workspace } from "./workspace.js";

const cli = new Workspace();
const IRIS_FILES = ["uci.data", "r.csv", "kaggle.csv", "weka.arff", "title-row.csv"];

/** Cross-validates a forest, saves it, and predicts for `csv`. */
async function tryOut(path: string, target: string, csv: string): Promise<Json> {
  const out = `${target}.json`;
  const { cv } = await cli.json([
    "train",
    "--data",
    path,
    "--target",
    target,
    "--model",
    "forest",
    "--cv",
    "5",
    "--out",
    out,
  ]);
  const predictions = await cli.json(["predict", "--load", out], csv);
  return { accuracy: cv.accuracy, labels: predictions.map(({ label }: Json) => label) };
}

describe.concurrent("public data", () => {
  for (const file of IRIS_FILES) {
    dataTest(`iris-${file} is read with no options, on 150 rows and 4 features`, async (pathOf) => {
      const result = await cli.json(["train", "--data", pathOf(`iris-${file}`), "--model", "tree"]);
      expect([result.rows, result.features.length]).toEqual([150, 4]);
    });
  }

  dataTest("penguins reaches 97%, and its model takes another layout", async (pathOf) => {
    const csv = [
      "year,sex,body_mass_g,flipper_length_mm,bill_depth_mm,bill_length_mm,island",
      "2010,,5400,222,14.6,48,Anvers",
      "2010,female,NA,185,18.4,37,Torgersen",
    ].join("\n");
    const { accuracy, labels } = await tryOut(pathOf("penguins.csv"), "species", csv);
    expect(accuracy).toBeGreaterThanOrEqual(0.97);
    expect(labels).toEqual(["Gentoo", "Adelie"]);
  });

  dataTest("Titanic reaches 79%, and its model takes another layout", async (pathOf) => {
    const csv = [
      "Embarked,Cabin,Fare,Ticket,Parch,SibSp,Age,Sex,Pclass",
      "X,Z1,90,12345,0,1,,female,1",
      "S,,7.5,54321,0,0,40,male,3",
    ].join("\n");
    const { accuracy, labels } = await tryOut(pathOf("titanic.csv"), "Survived", csv);
    expect(accuracy).toBeGreaterThanOrEqual(0.79);
    expect(labels).toEqual([1, 0]);
  });

  dataTest(
    "Ames house prices need no --target or --task, and the ranges hold on new rows",
    async (pathOf) => {
      await cli.output([
        "train",
        "--data",
        pathOf("tables/ames.train.csv.gz"),
        "--out",
        "ames.json",
        "--effort",
        "quick",
      ]);
      const data = pathOf("tables/ames.test.csv.gz");
      const { target, r2, coverage } = await cli.json([
        "test",
        "--load",
        "ames.json",
        "--data",
        data,
      ]);
      expect(target).toBe("Sale_Price");
      expect(r2).toBeGreaterThan(0.8);
      expect(Math.abs(coverage - 0.9)).toBeLessThan(0.04);
    },
  );
});
