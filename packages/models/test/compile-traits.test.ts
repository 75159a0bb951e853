// A module leaves out the code for what none of its columns has, and must read rows the same.
import { runInThisContext } from "node:vm";
import type { ColumnSchema, SepalError } from "@sepal/linalg";
import { expect, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { runtime } from "../dist/compile/calls.js";
import { link } from "../dist/compile/link.js";
import { traitsOf } from "../dist/compile/traits.js";
import { answerer } from "../dist/tasks/answer/answer.js";
import { rowReader } from "../dist/tasks/answer/read-row.js";

const { constantFrom, record } = fc;
const flag = constantFrom(undefined, undefined, true);
const notation = record(
  {
    decimal: constantFrom(".", ","),
    dateOrder: constantFrom("dmy", "mdy"),
    unit: constantFrom("kg", "%", "$"),
    largestFraction: constantFrom(1),
    missing: constantFrom(["-999", "x"]),
    usualMissing: constantFrom(false),
    optional: constantFrom(true),
  },
  { requiredKeys: [] },
);
const column = fc.oneof(
  record({
    kind: constantFrom("number", "number", "date", "boolean", undefined),
    binary: flag,
    range: constantFrom(undefined, [0, 10]),
  }),
  record({
    kind: constantFrom("string"),
    categories: constantFrom(["no", "yes"], ["1", "NA"]),
    openEnded: flag,
  }),
);
const common = record({
  unused: flag,
  verbatim: flag,
  notation: fc.option(notation, { nil: undefined }),
});
const CELLS = [
  ...[0, 1, 7, -999, 20240325, 1.7e12, Number.NaN, 1 / 0, true, null, undefined, {}, new Date(0)],
  ...["", " x", "NA", "none", "-999", "Yes", "true", "1.0", "1,234", "1.234", "(5)", "１２", "inf"],
  ...["5%", "$5", "5 kg", "5g", "01/02/2024", "3 March 2024"],
];

function outcomeOf(answer: () => unknown): unknown {
  try {
    return answer();
  } catch (error) {
    const { name, code, details } = error as SepalError;
    return { name, code, details };
  }
}

test("whatever traits a column has, each cell is read, noted or refused as the library does", () => {
  fc.assert(
    fc.property(column, common, (own, shared) => {
      const columns = [{ name: "a b", ...own, ...shared }] as ColumnSchema[];
      const call = runtime.answerer(
        columns,
        runtime.rowReader(columns, ""),
        runtime.constant([0]),
        runtime.valueDecision(),
        "",
      );
      const [read, answer] = [runtime.rowReader(columns, ""), call].map((root) => {
        const { statements, expression } = link(root, traitsOf(columns), false);
        return runInThisContext(`{${statements}${expression}}`);
      });
      const ownRead = rowReader(columns, "");
      const ownAnswer = answerer(
        columns,
        ownRead,
        () => [0],
        () => [{ value: 0, interval: null }, 0],
        "",
      );
      const rows = [{}, { A_B: 1 }, ...CELLS.map((cell) => ({ "a b": cell }))];
      const outcomes = (...calls: ((row: object) => unknown)[]): unknown[] =>
        rows.map((row) => calls.map((each) => outcomeOf(() => each(row))));
      expect(outcomes(read, answer)).toEqual(outcomes(ownRead, ownAnswer));
    }),
    { numRuns: 300 },
  );
});
