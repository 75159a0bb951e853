import { readTable } from "@sepal/datasets";
import { autoClassifier } from "@sepal/eval";
import { Random } from "@sepal/linalg";
import { loadModel } from "@sepal/models";
import { describe, expect, test } from "vitest";
import { expectClose, type Json } from "../../../testing/index.js";
import { csvOf, Workspace } from "./workspace.js";

const random = new Random(3);
/** A claim is a fraud with a chance of 0.4 times its risk, so never likelier than not. */
const CLAIMS = csvOf("risk,age,outcome", 600, () => {
  const risk = random.uniform();
  return [
    risk.toFixed(4),
    random.integer(18, 80),
    random.uniform() < 0.4 * risk ? "fraud" : "fair",
  ];
});

const cli = new Workspace({ "claims.csv": CLAIMS });
const QUICK = "--data claims.csv --effort quick";

describe.concurrent("the automatic model", () => {
  test("is the default, and is the library's, with its estimate and held-out rows", async () => {
    const result = await cli.json(`train ${QUICK} --out auto.json`);
    const { X, y } = (await readTable(Buffer.from(CLAIMS))).xy("outcome");
    const model = autoClassifier({ effort: "quick" }).fit(X, y as string[]);
    const { score, low, high, rows } = model.estimate;
    expect(result).toMatchObject({ model: "auto", testRows: rows, estimate: { score, low, high } });
    expect(result.leaderboard).toHaveLength(model.leaderboard.length);
    expect(loadModel(cli.read("auto.json")).predictProba(X)).toEqual(model.predictProba(X));
  });

  test.each([QUICK, "--data claims.csv --model logistic"])(
    "--cost flags what is unlikely but dear: %s",
    async (flags) => {
      const out = `${flags.length}.json`;
      const result = await cli.json(`train ${flags} --cost 6:1 --out ${out}`);
      const [[, falseAlarms], [misses]] = result.confusionMatrix.counts;
      expectClose(result.estimate.score, (6 * misses + falseAlarms) / result.testRows);
      expect(result.notes.join()).toContain("The class to find is 'fraud'");
      const [{ label, probabilities }] = await cli.json(`predict --load ${out} 0.8 40`);
      expect([label, probabilities.fraud < 0.5]).toEqual(["fraud", true]);
    },
  );

  test("is compared beside the others, by the chosen metric", async () => {
    const { metric, models } = await cli.json(
      `compare ${QUICK} --model auto --model tree --model logistic --metric log-loss --cv 2`,
    );
    const losses = models.map(({ logLoss }: Json) => logLoss);
    expect([metric, losses]).toEqual(["logLoss", losses.toSorted((a: number, b: number) => a - b)]);
    expect(models.map(({ model }: Json) => model).slice(0, 3)).toContain("auto");
  });

  test("is scored on later rows where the table changes, and gives ranges for numbers", async () => {
    const csv = csvOf("day,x,sales", 240, (i) => [
      new Date(Date.UTC(2022, 0, 1 + i)).toISOString().slice(0, 10),
      (i * 37) % 101,
      (i * i) / 50 + ((i * 37) % 101) / 7,
    ]);
    const { time, rmse, laterRows } = await cli.json(
      "train --data - --effort quick --out s.json",
      csv,
    );
    expect(time).toBe("day");
    expect(rmse).toBeGreaterThan(laterRows.shuffled);
    const [{ value, interval }] = await cli.json("predict --load s.json 2022-05-01 50");
    expect(interval.low < value && value < interval.high).toBe(true);
  });
});
