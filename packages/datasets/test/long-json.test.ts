// A kernel takes a long file of flat records. It must agree with JSON.parse, which takes any other.
import type { ReadOptions } from "@sepal/datasets";
import { expect, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { read, resultOf } from "./reading.js";

const LONG = 70_000;

// biome-ignore format: a line for each column
const COLUMNS = [
  ["1", "0", "-12", "-0", "2.5", "1e-07", "0.30000000000000004", "1.5E+3", "null"],
  ["true", "false", "null"],
  ['"été"', '"🌸, x}"', '"say \\"hi\\" \\\\"', '"\\u00e9"', '""', '"NA"', "null"],
  ['"1,5"', '"2,25"', '"5"'],
  ['"2024-03-25"', '"2024-03-25T10:30:00.000"'],
  ["1711324800000", "1711411200000"],
  ["9007199254740993", "9007199254740995"],
  ["null"],
];
// biome-ignore format: sound values, then others
const ODD_VALUES = [
  "7", "true", '"oops"', "NaN", "[1]", '{"a":1}', "1e999", '1,"late":2', '1,"k0":null',
  "01", "+1", "1.", ".5", "-", "1.e3", "nul", '"a\tb"', '"open', "", "1 2", "1]", "1,", "\n1",
];
const OPTIONS: ReadOptions[] = [
  {},
  { missing: ["-12"] },
  { kinds: { k0: "string" } },
  { columns: ["k0"] },
];

const file = fc
  .record({
    columns: fc.array(fc.constantFrom(...COLUMNS), { minLength: 1, maxLength: 3 }),
    between: fc.constantFrom("\n", "\r\n", "\n\n", ",", ",\n  "),
    space: fc.constantFrom("", " "),
    odd: fc.option(fc.tuple(fc.nat(), fc.constantFrom(...ODD_VALUES)), { freq: 2 }),
    ending: fc.constantFrom("", "", "", "\n", ",", "x"),
    options: fc.constantFrom(...OPTIONS),
  })
  .map(({ columns, between, space, odd, ending, options }) => {
    const rowCount = Math.ceil(LONG / 40);
    const records = Array.from({ length: rowCount }, (_, i) => {
      const values = columns.map((cells) => cells[i % cells.length]);
      if (odd && odd[0] % rowCount === i) values[0] = odd[1];
      const members = values.map((value, j) => `"k${j}":${space}${value}`);
      return `{${space}"2019":"${"x".repeat(20)}",${members.join(`,${space}`)}${space}}`;
    });
    const text = records.join(between);
    return { text: (between.includes(",") ? `[${text}]` : text) + ending, options };
  });

test("a long file gives the same table, warnings or refusal, with the kernel as without", async () => {
  const property = fc.asyncProperty(file, async ({ text, options }) => {
    // The kernel leaves a file whose encoding is stated to the platform's decoder.
    expect(await resultOf(read(text, options))).toEqual(
      await resultOf(read(text, { ...options, encoding: "utf-8" })),
    );
  });
  await fc.assert(property, { numRuns: 120 });
});

test.each([3, 6000])(
  "a key that some of %i records lack may be left out of new ones",
  async (length) => {
    const records = Array.from({ length }, (_, i) => ({
      a: null,
      b: i,
      ...(i === length - 1 && { c: 5 }),
    }));
    const table = await read(JSON.stringify(records));
    expect(table.columns.map(({ notation }) => notation?.optional)).toEqual([
      undefined,
      undefined,
      true,
    ]);
    expect(table.column("c")).toEqual(records.map(({ c }) => c ?? null));
  },
);
