import { expect, test } from "vitest";
import type { Difference, Honest, Report } from "../../dist/report/report.js";
import { answerText, cautions, headline } from "../../dist/report/wording/answer.js";
import { auditText } from "../../dist/report/wording/data.js";
import { percent, signed } from "../../dist/report/wording/format.js";
import { controlText } from "../../dist/report/wording/honest.js";
import { analyseQuickly, claims, inputOf } from "./running.js";

const { report } = await analyseQuickly(inputOf(claims()), { folds: 2 });

function withHonest(changes: Partial<Honest>): Report {
  return { ...report, honest: { ...report.honest, ...changes } };
}

function difference(value: number, margin: number): Difference {
  return { first: 0.4 + value, second: 0.4, value, interval: [value - margin, value + margin] };
}

test("the headline turns rates into rows of the table", () => {
  expect(headline(withHonest({ recall: 0.75, specificity: 0.9 }))).toBe(
    "The model finds about 9 of the 12 rows with outcome = fraud, and wrongly flags about 4 of the 36 others.",
  );
});

test.each([
  [0.2, 0.1, "Its F1 of 0.60 is clearly better than flagging every row (0.40)."],
  [0.05, 0.1, "but by no more than chance could explain."],
  [0, 0.1, "is no better than flagging every row"],
  [-0.2, 0.1, "is clearly worse than flagging every row"],
])(
  "a gain over the baseline of %d, give or take %d, is called what it is",
  (value, margin, words) => {
    expect(answerText(withHonest({ gain: difference(value, margin) }))[0]).toContain(words);
  },
);

test("a result that shuffled labels can match is doubted beside the answer", () => {
  const [weak, strong] = [0.3, 0.05].map((pValue) =>
    withHonest({ control: { ...report.honest.control, pValue } }),
  );
  expect(cautions(weak)).toEqual([expect.stringContaining("rule out chance (p = 0.30)")]);
  expect(controlText(weak)).toContain("cannot be told from chance");
  expect(cautions(strong)).toEqual([]);
});

test("a control that fails on a small sample casts no doubt on a clear result from the whole table", () => {
  const { control, intervals } = report.honest;
  const sampled = withHonest({
    control: { ...control, rows: 20, pValue: 0.3 },
    intervals: { ...intervals, precision: [0.5, 0.6] },
  });
  expect(cautions(sampled)).toEqual([]);
  expect(controlText(sampled)).toContain("so on this sample the result cannot be told from chance");
});

test("an audit with nothing to say says so", () => {
  expect(auditText({ ...report, data: { ...report.data, audit: [] } })[0]).toMatch(
    /^The audit found no/,
  );
});

test("rounding turns nothing into none or all, and gives zero no sign", () => {
  expect([0, 0.002, 0.9998, 1].map(percent)).toEqual(["0%", "0.2%", "99.98%", "100%"]);
  expect([-0.0001, 0.0001, 0.25].map((value) => signed(value))).toEqual([
    "0.000",
    "0.000",
    "+0.250",
  ]);
});
