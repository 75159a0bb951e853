import {
  cellText,
  percent,
  type Report,
  renderText,
  signed,
  type TwoClassFigures,
} from "@sepal/cli/report";
import { expect, test } from "vitest";
import { cautions } from "../../dist/report/sections/answer.js";
import { auditText } from "../../dist/report/sections/trust.js";
import { analyseQuickly, claims, inputOf } from "./running.js";

const analysis = await analyseQuickly(inputOf(claims()), { folds: 2 });
const { report } = analysis;

function withHonest(changes: Partial<TwoClassFigures>): Report<TwoClassFigures> {
  return { ...report, honest: { ...report.honest, ...changes } };
}

function textWith(changes: Partial<TwoClassFigures>): string {
  return renderText({ ...analysis, report: withHonest(changes) }).replace(/\s+/g, " ");
}

test("the answer is in rows of the table, and its share of right flags follows from them", () => {
  const intervals = { ...report.honest.intervals, recall: [0.5, 0.9] } as const;
  const text = textWith({ recall: 0.75, specificity: 0.9, precision: 0.1, intervals });
  expect(text).toContain(
    "The model finds about 9 of the 12 rows with outcome = fraud (likely 6 to 11) and wrongly flags about 4 of the 36 others; as many flags at random would find about 3.",
  );
  expect(text).toContain("Flags in all 13 48 Flags that are right 69% 25%");
});

test.each([
  [0.2, "Its F1 of 0.60 is clearly better than flagging every row (0.40)."],
  [0.05, "but by no more than chance could explain."],
  [0, "is no better than flagging every row"],
  [-0.2, "is clearly worse than flagging every row"],
])("a gain over the baseline of %d, give or take 0.1, is called what it is", (value, words) => {
  const interval = [value - 0.1, value + 0.1] as const;
  expect(textWith({ gain: { first: 0.4 + value, second: 0.4, value, interval } })).toContain(words);
});

test("a result that shuffled labels can match is doubted beside the answer", () => {
  const [weak, strong] = [0.3, 0.05].map((pValue) =>
    withHonest({ control: { ...report.honest.control, pValue } }),
  );
  expect(cautions(weak)).toEqual([expect.stringContaining("no more than chance")]);
  expect(cautions(strong)).toEqual([]);
});

test("a control that fails on a small sample casts no doubt on a clear result from the whole table", () => {
  const { control, intervals } = report.honest;
  const sampled = withHonest({
    control: { ...control, rows: 20, pValue: 0.3 },
    intervals: { ...intervals, precision: [0.5, 0.6] },
  });
  expect(cautions(sampled)).toEqual([]);
});

test("a year takes no comma", () => {
  expect([1937, 19370, 0.12345].map(cellText)).toEqual(["1937", "19,370", "0.1235"]);
});

test("an audit with nothing to say says so", () => {
  expect(auditText({ ...report, data: { ...report.data, audit: [] } })[0]).toMatch(
    /^The audit found no/,
  );
});

test("rounding turns nothing into none or all, and gives zero no sign", () => {
  expect([0, 0.002, 0.9998, 1].map(percent)).toEqual(["0%", "0.2%", "99.98%", "100%"]);
  expect([1e-30, 1 - 1e-12].map(percent)).toEqual(["under 0.000001%", "over 99.999999%"]);
  expect([-0.0001, 0.0001, 0.25].map((value) => signed(value))).toEqual([
    "0.000",
    "0.000",
    "+0.250",
  ]);
});
