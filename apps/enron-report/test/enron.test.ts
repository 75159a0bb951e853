import {
  type Analysis,
  type Report,
  renderPage,
  renderRanking,
  renderText,
  type TwoClassFigures,
} from "@sepal/cli/report";
import { Table } from "@sepal/datasets";
import { loadEnron } from "@sepal/datasets/node";
import { describe, expect, test } from "vitest";
import { analyseQuickly, OPTIONS } from "../../../packages/cli/test/report/running.js";
import { dataTest, edgeCase, expectClose, type Json, reference } from "../../../testing/index.js";
import type { ReplayedStudy, Run } from "../dist/replay/results.js";
import { replayRuns } from "../dist/replay/runs.js";
import { contextOf, enronInput, firmInput } from "../dist/study/enron.js";
import { ENRON_STUDY } from "../dist/study/enron-replay.js";
import { inNameOrder, withAnyValue } from "../dist/study/rows.js";

const expected = reference("enron");

function jsonOf({
  report,
  supplement,
}: Analysis<TwoClassFigures>): Report<TwoClassFigures> & { replay: Run[]; study?: ReplayedStudy } {
  return { ...report, replay: [], ...supplement?.json };
}

function expectReferenceRuns(runs: readonly Run[]): void {
  expect(runs.map(({ id }) => id)).toEqual(expected.runs.map(({ id }: Json) => id));
  expected.runs.forEach(
    ({ id, exact, band = {}, published, features, scaling }: Json, at: number) => {
      expect(runs[at], id).toMatchObject({ ...exact, published, features, scaling });
      for (const [name, [low, high]] of Object.entries<Json>(band)) {
        expect(runs[at][name as "recall"], `${name} of ${id}`).toBeGreaterThanOrEqual(low);
        expect(runs[at][name as "recall"], `${name} of ${id}`).toBeLessThanOrEqual(high);
      }
    },
  );
}

edgeCase("records-row-order", ({ input, params, expect: wanted }) => {
  const records = Object.entries<Json>(input.records).map(([name, cells]) => ({
    name,
    ...Object.fromEntries(
      Object.entries(cells).map(([key, cell]) => [key, cell === "NaN" ? null : cell]),
    ),
  }));
  const table: Table = Table.fromRecords(records);
  const [target, ...features] = params.features;
  const kept = table.take(
    withAnyValue(table, inNameOrder(records.map(({ name }) => name)), features),
  );
  expect(kept.column("name")).toEqual(wanted.keys);
  expect(
    kept
      .select(...features)
      .fill(0)
      .toMatrix()
      .toArray(),
  ).toEqual(wanted.X);
  expect(kept.column(target).map(Number)).toEqual(wanted.y);
});

dataTest(
  "the Enron table gives the reference's runs, rankings and honest estimate",
  async (pathOf) => {
    const data = await loadEnron({ path: pathOf("final_project_dataset.pkl") });
    const analysis = await analyseQuickly(
      enronInput(data, { splits: 1000, shuffles: 2, draws: 2 }),
    );
    const [report, { everyRow }] = [jsonOf(analysis), analysis];
    expectReferenceRuns(report.replay);
    [expected.fScores.first, expected.fScores.withRatio].forEach(({ rows, scores }, at) => {
      const ranking = report.features[at];
      expect([ranking.rows, ranking.features.length]).toEqual([rows, Object.keys(scores).length]);
      for (const { name, fScore } of ranking.features)
        expectClose(fScore, scores[name], 1e-9, name);
    });
    expect(report.data).toMatchObject({ rows: 146, kept: 143, positives: 18 });
    expect(report.honest).toMatchObject({ rows: 129, splits: 1000, metric: "f2" });
    expect(Math.abs(report.honest.recall - 0.732)).toBeLessThan(0.04);
    expect(Math.abs(report.honest.f1 - 0.416)).toBeLessThan(0.04);
    expectClose([report.honest.baseline.f1, report.honest.baseline.f2], [0.267, 0.476], 5e-4);
    expectClose(report.study?.shortcuts[0].avoided.f1, 0.327, 5e-4);
    expect(report.study?.grids.map(({ candidates }) => candidates)).toEqual([40, 72, 4680, 30]);
    expect(everyRow).toHaveLength(143);
    expect(renderPage(analysis) + JSON.stringify(report)).not.toMatch(/@enron|\[address\]/);
    const wrongSums = report.data.audit.filter(({ kind }) => kind === "wrong-sums");
    expect(wrongSums[0].message).toMatch(/for BELFER ROBERT, BHATNAGAR SANJAY\.$/);
  },
);

dataTest("the CSV whose missing values are zeros gives the same runs", async (pathOf) => {
  const data = await loadEnron({ path: pathOf("enron-zero-filled.csv") });
  const context = contextOf(enronInput(data), OPTIONS);
  expectReferenceRuns((await replayRuns(context, ENRON_STUDY, () => {})).map(({ run }) => run));
});

describe("the fictional firm", async () => {
  const grids = ENRON_STUDY.grids.filter(({ model }) => model !== "forest");
  const effort = { splits: 10, shuffles: 2, draws: 3 };
  const analysis = await analyseQuickly(firmInput(effort, { ...ENRON_STUDY, grids }));
  const [report, { everyRow }] = [jsonOf(analysis), analysis];
  const outputs = [
    renderPage(analysis),
    renderText(analysis),
    JSON.stringify(report),
    renderRanking(analysis),
  ];

  test("is called fictional in every output, with no published figure and no address", () => {
    for (const output of outputs) {
      expect(output).toContain("fictional firm");
      expect(output).not.toMatch(/\bpublished|0\.48581|@firm/i);
    }
  });

  test("loses its totals row and its empty row, which the audit finds", () => {
    expect(report.data).toMatchObject({ rows: 146, kept: 144, positives: 18 });
    const resolved = report.data.audit.filter(({ isResolved }) => isResolved);
    expect(resolved.map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(["totals-row", "empty-rows"]),
    );
  });

  test("gives each rank the range that its draws gave", () => {
    const ranges = report.ranking.rows.map(({ ranks = [0, 0] }) => ranks);
    expect(ranges.every(([best, worst]) => best >= 1 && best <= worst && worst <= 144)).toBe(true);
    expect(ranges.some(([best, worst]) => best < worst)).toBe(true);
  });

  test("has every run, each with a count for every prediction", () => {
    const { tp, fp, fn, tn } = report.honest;
    expect(report.replay).toHaveLength(23);
    for (const run of report.replay)
      expect(run.tp + run.fp + run.fn + run.tn).toBe(tp + fp + fn + tn);
  });

  test("ranks the people outside the scored rows too, by no column derived from the label", () => {
    expect(report.honest.rows).toBeLessThan(144);
    expect(everyRow.filter(({ score }) => score >= 0 && score <= 1)).toHaveLength(144);
    const drivers = report.ranking.rows.flatMap((row) => row.drivers.map(({ feature }) => feature));
    expect(drivers.length).toBeGreaterThan(144);
    expect(drivers.filter((name) => name.includes("poi"))).toEqual([]);
  });
});
