import { renderPage, renderRanking, renderText } from "@sepal/cli/report";
import { Random } from "@sepal/linalg";
import { loadModel, saveModel } from "@sepal/models";
import { describe, expect, test } from "vitest";
import { withoutAddresses } from "../../dist/report/addresses.js";
import { cautions } from "../../dist/report/sections/answer.js";
import { analyseQuickly, type Claim, claims, inputOf } from "./running.js";

function relabelled(yes: string | number, no: string | number): Claim[] {
  return claims().map((row) => ({ ...row, outcome: row.outcome === "fraud" ? no : yes }));
}

describe("the input from a table", () => {
  test("looks for the rarer class, unless a label says yes", () => {
    expect(inputOf(claims()).about).toMatchObject({ positive: "fraud", negative: "honest" });
    expect(inputOf(relabelled("Yes", "No")).about.positive).toBe("Yes");
    expect(inputOf(relabelled(1, 0)).about.positive).toBe(1);
  });

  test("takes --positive however it is spelt", () => {
    expect(inputOf(claims(), { positive: " HONEST" }).about.positive).toBe("honest");
    expect(inputOf(relabelled(1, 2), { positive: "2.0" }).about.positive).toBe(2);
    expect(inputOf(relabelled(1, 0), { positive: "false" }).about.positive).toBe(0);
  });

  test("names rows by a column of ids, and never learns from it", () => {
    const { names, features } = inputOf(claims(), { drop: ["age"] });
    expect([names[0], features]).toEqual(["C1", ["amount", "region", "filed"]]);
  });

  test("takes no names from a column that was dropped", () => {
    expect(inputOf(claims(), { drop: ["Claim"] }).names[0]).toBe("Row 1");
  });

  test("removes a row of totals, though it has a label", () => {
    const total = (name: string): number =>
      claims().reduce((sum, row) => sum + Number(row[name]), 0);
    const last = { claim: "All", amount: total("amount"), age: total("age"), outcome: "honest" };
    expect(inputOf([...claims(), last]).rows).toHaveLength(48);
  });

  test("removes a row before it counts the classes", () => {
    const input = inputOf([...claims(), { claim: "Total", outcome: "12 frauds" }], {
      dropRow: ["TOTAL"],
    });
    expect(input.rows).toHaveLength(48);
  });

  test.each([
    [
      { positive: "maybe" },
      "--positive is 'maybe', but the values of 'outcome' are 'fraud', 'honest'.",
    ],
    [{ dropRow: ["C99"] }, "--drop-row 'C99' matches no row. No row has that in column 'claim'."],
    [{ id: "Outcome" }, "--id and --target both name 'outcome'."],
    [{ target: "amount", positive: "1" }, "--positive names a class, but 'amount' is a number."],
    [{ groups: "outcome" }, "'outcome' is the target"],
  ])("refuses %o", (flags, message) => {
    expect(() => inputOf(claims(), flags)).toThrow(message);
  });

  test("refuses too few positives, and more folds than positives", async () => {
    expect(() => inputOf(claims(12))).toThrow(
      "'outcome' is 'fraud' in only 3 rows. It takes at least 4",
    );
    await expect(analyseQuickly(inputOf(claims()), { folds: 13 })).rejects.toThrow(
      "Use --folds 12 or fewer.",
    );
  });

  test("refuses an infinite value, and a table with nothing to learn from", () => {
    expect(() => inputOf([...claims(), { claim: "U1", amount: 1 / 0 }])).toThrow(
      "Column 'amount' has Infinity in row 49",
    );
    const blank = claims().map(({ outcome }) => ({ note: null, outcome }));
    expect(() => inputOf(blank)).toThrow("Left out as empty: 'note'.");
    const sparse = blank.map((claim, row) => ({ ...claim, note: row === 0 ? "late" : null }));
    expect(() => inputOf(sparse)).toThrow(
      "nothing to learn from: no value recurs often enough in 'note'.",
    );
  });
});

describe("the report on a table", () => {
  test("is made from the fewest rows allowed", async () => {
    const rows = claims(16).filter((_, row) => row % 4 < 2);
    const analysis = await analyseQuickly(inputOf(rows));
    const { report } = analysis;
    expect(report.honest).toMatchObject({ rows: 8, positives: 4 });
    expect(renderPage(analysis) + renderText(analysis)).not.toMatch(/NaN|undefined/);
  });

  test("ranks and explains rows with no label", async () => {
    const unknown = [5000, 100].map((amount) => ({ claim: `U${amount}`, amount, outcome: null }));
    const { report, everyRow } = await analyseQuickly(inputOf([...claims(), ...unknown]), {
      folds: 3,
    });
    const [large, small] = unknown.map(({ claim }) =>
      report.ranking.rows.find(({ id }) => id === claim),
    );
    expect([everyRow.length, report.honest.rows, report.data.unlabelled]).toEqual([50, 48, 2]);
    expect(large).toMatchObject({ row: 49, label: null });
    expect(large?.drivers[0]).toMatchObject({
      feature: "amount",
      value: 5000,
      typical: expect.closeTo(1100, -3),
    });
    expect([large, small].map((row) => Math.sign(row?.drivers[0].effect ?? 0))).toEqual([1, -1]);
    expect(large?.score).toBeGreaterThan(small?.score ?? 1);
  });

  test("scores no row by its own label", async () => {
    const random = new Random(2);
    const rows = Array.from({ length: 300 }, () => ({
      ...Object.fromEntries([..."abcdef"].map((name) => [name, random.uniform()])),
      outcome: random.uniform() < 0.3 ? "fraud" : "honest",
    }));
    const { report, everyRow } = await analyseQuickly(inputOf(rows), { folds: 3 });
    const frauds = everyRow.slice(0, 100).filter(({ label }) => label === "fraud").length;
    expect(frauds).toBeLessThan(42);
    expect(cautions(report).join()).toContain("no more than chance could explain");
  });

  test.each([
    [null, "Missing values in 'paid'"],
    [0, "Zeros, which may stand for missing values, in 'paid'"],
  ])("warns of missing values that give the label away, stored as %s", async (lacking, words) => {
    const rows = claims(160).map((claim, row) => ({
      ...claim,
      paid: row % 2 ? lacking : 100.5 + ((row * 37) % 23),
    }));
    expect(cautions((await analyseQuickly(inputOf(rows), { folds: 2 })).report).join()).toContain(
      words,
    );
  });

  test("leaves out a copy of the label, and warns beside the answer if it is asked for", async () => {
    const rows = claims().map((row) => ({ ...row, refused: Number(row.outcome === "fraud") }));
    const page = renderPage(
      await analyseQuickly(inputOf(rows, { use: ["refused"] }), { folds: 2 }),
    );
    expect(page.slice(0, page.indexOf('id="advice"'))).toMatch(
      /Caution.*can be read almost exactly from &#39;refused&#39;/,
    );
    const { report } = await analyseQuickly(inputOf(rows), { folds: 2 });
    expect(cautions(report).join()).not.toContain("refused");
    expect(report.data.columns.at(-1)?.leftOut).toBe("the label in other words");
  });

  test("gives away no e-mail address, from an id, a cell, a header or a label", async () => {
    const rows = claims().map(({ claim, amount, outcome }, row) => ({
      claim: `${claim}@mail.example`,
      "owner (ask it@firm.example)": ["desk", "post", "web", "Ann <ann@mail.example>"][
        row % 4 || row % 3
      ],
      sender: `b${row % 2}@mail.example`,
      amount,
      outcome: `${outcome}@firm.example`,
    }));
    const analysis = await analyseQuickly(inputOf(rows, { id: "claim" }), { folds: 2 });
    const all = [renderPage, renderText, renderRanking].map((render) => render(analysis));
    expect(all + JSON.stringify(analysis.report)).not.toMatch(/(mail|firm)\.example/);
    expect(analysis.everyRow.map(({ id }) => id)).toContain("Row 48");
    // A model needs its columns' and its classes' names.
    expect(saveModel(analysis.model)).not.toContain("mail.example");
  });

  test("writes no terminal escape into the ranking", async () => {
    const rows = claims().map(({ claim, amount, outcome }) => ({
      claim: `${claim}\x1b[2J`,
      "amount\x1b": amount,
      outcome: `${outcome}\x07`,
    }));
    const csv = renderRanking(await analyseQuickly(inputOf(rows), { folds: 2 }));
    expect(csv.replace(/\r?\n/g, "")).not.toMatch(/\p{Cc}/u);
  });

  test("saves true probabilities", async () => {
    const random = new Random(3);
    const rows = Array.from({ length: 190 }, () => random.uniform()).map((a) => ({
      a,
      outcome: random.uniform() < 0.4 * a ? "fraud" : "honest",
    }));
    const input = inputOf(rows);
    const { report, model: fitted } = await analyseQuickly(input, { folds: 2 });
    const model = loadModel(saveModel(fitted));
    const mean =
      model
        .predictProba(rows)
        .column(0)
        .reduce((sum, p) => sum + p) / rows.length;
    expect(Math.abs(mean - report.honest.positives / rows.length)).toBeLessThan(0.03);
  });

  test.each([
    ["rows entered three times", {}, 0],
    ["the rows of one --id", { id: "who" }, 0.001],
    ["the rows of --groups", { groups: "who" }, 0.001],
  ])("does not score on noise by recognising %s", async (_, flags, jitter) => {
    const random = new Random(5);
    const cases = Array.from({ length: 60 }, () => [0, 1, 2].map(() => random.uniform()));
    const rows = [...cases, ...cases, ...cases].map(([a, b, c], row) => ({
      ...(jitter > 0 && { who: 7 * (row % 60) }),
      a: a + jitter * random.uniform(),
      b,
      outcome: c < 0.4 ? "fraud" : "honest",
    }));
    const { honest } = (await analyseQuickly(inputOf(rows, flags), { folds: 3 })).report;
    expect([honest.isGrouped, honest.control.rows]).toEqual([true, 60]);
    expect(honest.rocAuc).toBeLessThan(0.7);
  });

  test("scores on later rows where asked, or where they score clearly worse", async () => {
    const random = new Random(7);
    const rowsChangingAt = (change: number): Claim[] =>
      Array.from({ length: 190 }, () => random.uniform()).map((a, row) => ({
        filed: new Date(Date.UTC(2020, 0, 1 + row)),
        a,
        outcome: (row < change ? a : 1 - a) > 0.6 ? "fraud" : "honest",
      }));
    const { report } = await analyseQuickly(inputOf(rowsChangingAt(145)), { folds: 3 });
    expect(report.honest).toMatchObject({ time: "filed", laterRows: { isWorse: true } });
    expect(cautions(report).join()).toMatch(/changes over time.*latest rows by 'filed'/);
    expect(report.honest.accuracy).toBeLessThan(0.8);
    const [steady, asked] = await Promise.all(
      [{}, { time: "filed" }].map((flags) =>
        analyseQuickly(inputOf(rowsChangingAt(190), flags), { folds: 2 }),
      ),
    );
    expect(steady.report.honest).toMatchObject({ time: null, laterRows: { isWorse: false } });
    expect(asked.report.honest).toMatchObject({ time: "filed", laterRows: null });
    expect(asked.everyRow).toHaveLength(190);
  });
});

test.each([
  ["Write to a.b+c@firm.co.uk.", "Write to [address]."],
  ["'zoë@bücher.example', 'a@very-long-dom…'", "'[address]', '[address]'"],
  ["weight@birth, 3 @ 4.50, @SUM(A1)", "weight@birth, 3 @ 4.50, @SUM(A1)"],
])("%s is shown as %s", (text, shown) => {
  expect(withoutAddresses(text)).toBe(shown);
});
