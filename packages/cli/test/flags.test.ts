import {
  addReadFlags,
  Command,
  readOptionsOf,
  toProblem,
  wholeNumber,
  withFlags,
  withPool,
} from "@sepal/cli";
import { Table } from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import { describe, expect, test } from "vitest";

function labelled(labels: readonly (string | number | null)[]): Table {
  return Table.fromRecords(labels.map((y, row) => ({ id: row, size: row % 3, y })));
}

function repeating(rows: number, labelOf: (row: number) => string | number): Table {
  return labelled(Array.from({ length: rows }, (_, row) => labelOf(row)));
}

describe("toProblem", () => {
  test("takes the last column, leaves ids and unlabelled rows out, and merges spellings", () => {
    const problem = toProblem(labelled(["Yes", "no", null, " yes ", "Yes", "  "]));
    expect(problem).toMatchObject({
      target: "y",
      y: ["Yes", "no", "Yes", "Yes"],
      rows: [0, 1, 3, 4],
      leftOut: { dropped: [], ids: ["id"], empty: [] },
    });
    expect(new Table(problem.X).toRecords()).toEqual([0, 1, 0, 1].map((size) => ({ size })));
    expect(problem.notes).toHaveLength(4);
  });

  test("takes many classes that are numbered from 0 or 1, and a few of any number", () => {
    expect(new Set(toProblem(repeating(300, (row) => 1 + (row % 100))).y).size).toBe(100);
    expect(new Set(toProblem(repeating(30, (row) => 404 * (row % 3))).y).size).toBe(3);
  });

  test.each([
    ["fractions", repeating(9, (row) => (row % 3) / 2), "looks continuous"],
    ["whole grams", repeating(300, (row) => 2700 + 25 * (row % 90)), "looks continuous"],
    ["names", repeating(30, (row) => `name ${row}`), "looks like an id or free text"],
    ["one class", repeating(9, () => "a"), "has one class only"],
  ])("refuses a target of %s", (_, table, reason) => {
    expect(() => toProblem(table)).toThrow(`The last column, 'y', ${reason}`);
  });

  test("refuses to drop the target, or all else", () => {
    const table = repeating(9, (row) => row % 2);
    expect(() => toProblem(table, { target: "y", drop: ["Y"] })).toThrow("--drop names the target");
    expect(() => toProblem(table, { drop: ["size"] })).toThrow("No column is left to learn from");
  });
});

test("the flags for reading become readTable's options", async () => {
  const args = "--json --no-header --delimiter tab --skip-lines 1,3 --kinds column1=string";
  const command = addReadFlags(new Command().option("--json"));
  const options = readOptionsOf(command.parse(args.split(" "), { from: "user" }).opts());
  const table = await readTable(Buffer.from("a\tb\n1\t2\nc\td\n"), options);
  expect(table.toRecords()).toEqual([{ column1: "1", column2: 2 }]);
});

test.each([
  [{ option: "header", value: false }, "Use --no-header"],
  [{ option: "skipLines", value: 7 }, "Use --skip-lines 7"],
  [{ option: "kinds", value: "string", column: "a b" }, "Use --kinds 'a b=string'"],
  [{ option: "dateOrder" }, "--date-order"],
])("a message names %o as a flag", (mention, flag) => {
  expect(withFlags([mention])).toBe(flag);
});

test.each(["", "1.5", "1e2", "0x10", "-1", "0", "11"])(
  "wholeNumber(1, 10) refuses '%s'",
  (text) => {
    expect(() => wholeNumber(1, 10)(text)).toThrow("a whole number from 1 to 10");
  },
);

test("one thread needs no pool", async () => {
  expect(await withPool(1, async (pool) => pool)).toBeUndefined();
  expect(await withPool(2, async (pool) => pool?.threads)).toBe(2);
});
