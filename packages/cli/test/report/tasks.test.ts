import {
  type ManyClassFigures,
  type NumberFigures,
  renderPage,
  renderText,
} from "@sepal/cli/report";
import { Random } from "@sepal/linalg";
import { describe, expect, test } from "vitest";
import { analyseQuickly, type Claim, inputOf } from "./running.js";

/** The outcome follows `size` and nothing else, except in the west, where it is noise. */
function tableOf(outcome: (signal: number, random: Random) => string | number): Claim[] {
  const random = new Random(11);
  return Array.from({ length: 600 }, (_, row) => {
    const [size, region] = [random.uniform(), ["north", "south", "east", "west"][row % 4]];
    const signal = region === "west" ? random.uniform() : size;
    return { noise: random.uniform(), size, region, outcome: outcome(signal, random) };
  });
}

const two = tableOf((signal) => (signal > 0.8 ? "fraud" : "honest"));
const many = tableOf(
  (signal) => ["small", "small", "middling", "middling", "large"][Math.floor(5 * signal)],
);
const numbers = tableOf((signal, random) => 100 * signal + random.normal(0, 2));
const options = { folds: 3 };
const analyses = {
  two: await analyseQuickly(inputOf(two), { ...options, cost: { miss: 50, falseAlarm: 10 } }),
  many: await analyseQuickly<ManyClassFigures>(inputOf(many), options),
  number: await analyseQuickly<NumberFigures>(inputOf(numbers), options),
};

describe.each(Object.entries(analyses))("the report on the task '%s'", (_, analysis) => {
  const { reliance, trust, ranking } = analysis.report;

  test("names the column that matters, and its direction", () => {
    const [{ column, values }] = reliance;
    const [first, last] = [values[0], values[values.length - 1]];
    expect(column).toBe("size");
    expect(last.actual).toBeGreaterThan(first.actual);
    expect(last.modelled).toBeGreaterThan(first.modelled);
    expect(renderText(analysis).replace(/\s+/g, " ")).toContain("The higher 'size' is, the higher");
  });

  test("finds the group where it does worse, and not one by chance", () => {
    expect(trust.weakGroups).toContainEqual(
      expect.objectContaining({ column: "region", value: "west" }),
    );
    expect(trust.weakGroups.map(({ column }) => column)).not.toContain("noise");
  });

  test("lists every row, with a reason beside a typical value", () => {
    expect(ranking.rows).toHaveLength(600);
    expect(ranking.rows[0].drivers[0]).toMatchObject({
      feature: "size",
      typical: expect.closeTo(0.5, 0.7),
    });
    expect(ranking.rows[0].drivers[0].effect).toBeGreaterThan(0);
  });

  test("names no metric before the method, and accuses nobody", () => {
    const page = renderPage(analysis);
    const body = page.slice(page.indexOf("<main>"), page.indexOf('id="method"'));
    expect(body).not.toMatch(/\b(F1|F2|precision|recall|AUC|RMSE|MAE|log loss|wrongdoing)\b/i);
    expect(page).not.toMatch(/NaN|undefined/);
  });
});

test("what following up finds is what the list holds, inside its range", () => {
  const { report, everyRow } = analyses.two;
  expect(report.followUp?.steps.map(({ size }) => size)).toEqual([10, 20, 50, 100, 200, 500]);
  for (const { size, found, interval } of report.followUp?.steps ?? []) {
    const held = everyRow.slice(0, size).filter(({ label }) => label === "fraud").length;
    // Rows of one score fall at random.
    expect(Math.abs(found - held)).toBeLessThanOrEqual(3);
    expect(found).toBeGreaterThanOrEqual(interval[0] - 1e-9);
    expect(found).toBeLessThanOrEqual(interval[1] + 1e-9);
  }
});

test("the money saved is the cheaper simple rule's cost, less the model's", () => {
  const { report, model } = analyses.two;
  const { tp, fp, fn, tn } = report.honest;
  const saved = Math.min(50 * (tp + fn), 10 * (fp + tn)) - (50 * fn + 10 * fp);
  expect(saved).toBeGreaterThan(0);
  expect(report.followUp?.cost).toMatchObject({
    threshold: Reflect.get(model, "threshold"),
    saving: { value: expect.closeTo(saved, 6) },
  });
});

test("of many classes, the rarest is the one to find, and the commonest is the rival", () => {
  const { about, honest } = analyses.many.report;
  expect(about.positive).toBe("large");
  expect(honest.gain.second).toBeCloseTo(honest.classes[0].rows / 600, 9);
  expect(honest.scores.accuracy.value).toBeGreaterThan(0.75);
});

test("a number's error is that of the listed predictions", () => {
  const { report, everyRow } = analyses.number;
  const errors = everyRow.map(({ label, score }) => Math.abs(Number(label) - score));
  expect(report.honest.scores.mae.value).toBeCloseTo(errors.reduce((a, b) => a + b) / 600, 9);
  const within = errors.filter((error) => error <= report.honest.errors.nineInTen).length;
  expect(within / 600).toBeCloseTo(0.9, 2);
});
