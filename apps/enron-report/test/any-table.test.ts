import { kFold } from "@sepal/eval";
import { describe, expect, test } from "vitest";
import { withoutAddresses } from "../dist/addresses.js";
import { renderPage } from "../dist/page/page.js";
import { renderScores } from "../dist/scores.js";
import { protocolBySize } from "../dist/study/protocol-by-size.js";
import { renderText } from "../dist/terminal.js";
import { cautions } from "../dist/wording/answer.js";
import { analyseQuickly, type Claim, claims, studyOf } from "./running.js";

function relabelled(yes: string | number, no: string | number): Claim[] {
  return claims().map((row) => ({ ...row, outcome: row.outcome === "fraud" ? no : yes }));
}

describe("the study of a table", () => {
  test("looks for the rarer class, unless a label says yes", () => {
    expect(studyOf(claims()).about).toMatchObject({ positive: "fraud", negative: "honest" });
    expect(studyOf(relabelled("Yes", "No")).about.positive).toBe("Yes");
    expect(studyOf(relabelled(1, 0)).about.positive).toBe(1);
  });

  test("takes --positive however it is spelt", () => {
    expect(studyOf(claims(), { positive: " HONEST" }).about.positive).toBe("honest");
    expect(studyOf(relabelled(1, 2), { positive: "2.0" }).about.positive).toBe(2);
    expect(studyOf(relabelled(1, 0), { positive: "false" }).about.positive).toBe(0);
  });

  test("names rows by a column of ids, and never learns from it", () => {
    const { names, features } = studyOf(claims(), { drop: ["age"] });
    expect([names[0], features]).toEqual(["C1", ["amount", "region", "filed"]]);
  });

  test("takes no names from a column that was dropped", () => {
    expect(studyOf(claims(), { drop: ["Claim"] }).names[0]).toBe("Row 1");
  });

  test("removes a row before it counts the classes", () => {
    const study = studyOf([...claims(), { claim: "Total", outcome: "12 frauds" }], {
      dropRow: ["TOTAL"],
    });
    expect(study.rows).toHaveLength(48);
  });

  test.each([
    [
      { positive: "maybe" },
      "--positive is 'maybe', but the values of 'outcome' are 'fraud', 'honest'.",
    ],
    [{ dropRow: ["C99"] }, "--drop-row 'C99' matches no row. No row has that in column 'claim'."],
    [{ id: "Outcome" }, "--id and --target both name 'outcome'."],
    [{ target: "region" }, "needs a label with two values, but 'region' has 3"],
  ])("refuses %o", (flags, message) => {
    expect(() => studyOf(claims(), flags)).toThrow(message);
  });

  test("refuses too few positives, and more folds than positives", () => {
    expect(() => studyOf(claims(12))).toThrow(
      "'outcome' is 'fraud' in only 3 rows. It takes at least 4",
    );
    expect(() =>
      protocolBySize({ rows: 48, columns: 4, rare: 12 }, { seed: 0, folds: 13 }),
    ).toThrow("Use --folds 12 or fewer.");
  });

  test("refuses an infinite value, and a table with nothing to learn from", () => {
    expect(() => studyOf([...claims(), { claim: "U1", amount: 1 / 0 }])).toThrow(
      "Column 'amount' has Infinity in row 49",
    );
    const blank = claims().map(({ outcome }) => ({ note: null, outcome }));
    expect(() => studyOf(blank)).toThrow("There is no value in 'note'.");
    const sparse = blank.map((claim, row) => ({ ...claim, note: row === 0 ? "late" : null }));
    expect(() => studyOf(sparse)).toThrow(
      "nothing to learn from: no value recurs often enough in 'note'.",
    );
  });

  test("is scored on fewer splits as it grows, with forests and boosting among the candidates", () => {
    const [small, large] = [500, 100_000].map((rows) =>
      protocolBySize({ rows, columns: 30, rare: 100 }, { seed: 0 }),
    );
    expect(large.outer.nSplits * large.inner.nSplits).toBeLessThan(small.outer.nSplits);
    expect(Object.keys(large.candidates).join()).toMatch(/forest.*boosting/);
  });
});

describe("the report on a table", () => {
  test("is made from the fewest rows allowed", async () => {
    const rows = claims(16).filter((_, row) => row % 4 < 2);
    const { report } = await analyseQuickly(studyOf(rows));
    expect(report.honest).toMatchObject({ rows: 8, positives: 4 });
    expect(report.features[0].features.map(({ name }) => name).sort()).toEqual([
      "age",
      "amount",
      "filed",
      "region",
    ]);
    expect(renderPage(report) + renderText(report)).not.toMatch(/NaN|undefined/);
  });

  test("ranks and explains rows with no label", async () => {
    const unknown = [5000, 100].map((amount) => ({ claim: `U${amount}`, amount, outcome: null }));
    const { report, everyRow } = await analyseQuickly(studyOf([...claims(), ...unknown]), {
      folds: 3,
    });
    const [large, small] = unknown.map(({ claim }) =>
      report.ranking.rows.find(({ id }) => id === claim),
    );
    expect([everyRow.length, report.honest.rows, report.data.unlabelled]).toEqual([50, 48, 2]);
    expect(large).toMatchObject({ row: 49, label: null });
    expect(large?.drivers[0]).toMatchObject({ feature: "amount", value: 5000 });
    expect([large, small].map((row) => Math.sign(row?.drivers[0].effect ?? 0))).toEqual([1, -1]);
    expect(large?.score).toBeGreaterThan(small?.score ?? 1);
  });

  test("gives a row the same score and drivers whatever its own label", async () => {
    // Folds that ignore the labels stay the same when one is changed.
    const rowWith = async (outcome: string): Promise<unknown> => {
      const study = studyOf(claims().with(5, { ...claims()[5], outcome }));
      const folds = kFold({ nSplits: 3 });
      const protocol: typeof study.protocol = (...given) => ({
        ...study.protocol(...given),
        outer: folds,
        ranking: folds,
      });
      const { report } = await analyseQuickly({ ...study, protocol });
      const row = report.ranking.rows.find(({ id }) => id === "C6");
      return [row?.score, row?.drivers];
    };
    const honest = await rowWith("honest");
    expect(honest).toEqual([expect.any(Number), expect.any(Array)]);
    expect(await rowWith("fraud")).toEqual(honest);
  });

  test("warns beside the answer of a column that gives the label away, until it is dropped", async () => {
    const rows = claims().map((row) => ({ ...row, refused: Number(row.outcome === "fraud") }));
    const { report } = await analyseQuickly(studyOf(rows), { folds: 2 });
    const page = renderPage(report);
    expect(page.slice(0, page.indexOf("<nav"))).toMatch(
      /Caution.*can be read almost exactly from &#39;refused&#39;/,
    );
    const dropped = await analyseQuickly(studyOf(rows, { drop: ["refused"] }), { folds: 2 });
    expect(cautions(dropped.report).join()).not.toContain("refused");
  });

  test("prints no e-mail address, from an id, a cell, a header or a label", async () => {
    const rows = claims().map(({ claim, amount, outcome }, row) => ({
      claim: `${claim}@mail.example`,
      "owner (ask it@mail.example)":
        Number(amount) > 1300 ? "Ann <ann@mail.example>" : `b${row % 2}@mail.example`,
      outcome: `${outcome}@mail.example`,
    }));
    const { report, everyRow } = await analyseQuickly(studyOf(rows, { id: "claim" }), { folds: 2 });
    const all = [
      renderPage(report),
      renderText(report),
      JSON.stringify(report),
      renderScores(report, everyRow),
    ];
    for (const output of all) expect(output).not.toContain("mail.example");
    expect(everyRow.map(({ id }) => id)).toContain("Row 48");
  });
});

test.each([
  ["Write to a.b+c@firm.co.uk.", "Write to [address]."],
  ["'zoë@bücher.example', 'a@very-long-dom…'", "'[address]', '[address]'"],
  ["weight@birth, 3 @ 4.50, @SUM(A1)", "weight@birth, 3 @ 4.50, @SUM(A1)"],
])("%s is shown as %s", (text, shown) => {
  expect(withoutAddresses(text)).toBe(shown);
});
