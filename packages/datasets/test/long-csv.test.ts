// A kernel takes the regular rows of a long file. It must agree with the tokenizer, which takes short text.
import { execFileSync } from "node:child_process";
import { Readable } from "node:stream";
import type { ReadOptions } from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import { expect, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { read, readCells, repeat, resultOf } from "./reading.js";

/** Characters of a file, and bytes of the pieces that are too short for the kernel. */
const LONG = 20_000;
const SHORT = 3001;

// biome-ignore format: a line for each column
const COLUMNS = [
  ["1", "0", "7", "-12", "+3", "250"],
  ["1.5", "-0.25", "1e-07", "3.0000000000000004", ".5", "2.", "1.5E3"],
  ["1,5", "2,25", "7"],
  ["1.234", "5.678"],
  ["01", "02", "12"],
  ["True", "false"],
  ["2024-03-25", "2024-03-25 10:30:00"],
  ["01/02/2024", "03/04/2024"],
  ["5%", "7.5%"],
  ["été", "日本", "🌸 x", "NA", "a, b", " p "],
  ['say "hi"', "two\nlines", "cr\r\nlf "],
  [""],
];
const ODD_CELLS = [
  "",
  "NA",
  "None",
  "oops",
  "007",
  "1",
  "2,5",
  "2.5",
  "25/03/2024",
  "-999",
  "\u00a0",
];
const OPTIONS: ReadOptions[] = [
  {},
  { skipLines: [200, 431] },
  { missing: ["-999", "7"] },
  { columns: ["é0"] },
  { kinds: { é0: "string" } },
  { like: { schema: { named: true, columns: [{ name: "é1", kind: "number" }] } } },
];

const file = fc
  .record({
    columns: fc.array(fc.constantFrom(...COLUMNS), { minLength: 2, maxLength: 4 }),
    delimiter: fc.constantFrom(",", ";", "\t", " "),
    lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
    oddCells: fc.array(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom(...ODD_CELLS)), {
      maxLength: 4,
    }),
    oddLines: fc.array(fc.tuple(fc.nat(), fc.nat(4)), { maxLength: 3 }),
    options: fc.constantFrom(...OPTIONS),
  })
  .map(({ columns, delimiter, lineEnd, oddCells, oddLines, options }) => {
    const lineOf = (cells: string[]): string =>
      cells
        .map((cell) => (/^$|[",\s]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell))
        .join(delimiter);
    const rows: string[][] = [];
    for (let size = 0; size < LONG; size += lineOf(rows[rows.length - 1]).length + 1) {
      rows.push(columns.map((cells, j) => cells[(rows.length + j) % cells.length]));
    }
    for (const [i, j, cell] of oddCells) rows[i % rows.length][j % columns.length] = cell;
    const header = lineOf(columns.map((_, j) => `é${j}`));
    const lines = rows.map(lineOf);
    const strays = ["", "# note", header, `${header}\u00a0`, `${lines[0]}${delimiter}`];
    for (const [i, stray] of oddLines) lines.splice(i % lines.length, 0, strays[stray]);
    return {
      bytes: Buffer.from([header, ...lines].join(lineEnd)),
      options: { ...options, delimiter },
    };
  });

test("a long file gives the same table, warnings or refusal, whole as in short pieces", async () => {
  const property = fc.asyncProperty(file, async ({ bytes, options }) => {
    const length = Math.ceil(bytes.length / SHORT);
    const pieces = Array.from({ length }, (_, i) => bytes.subarray(i * SHORT, (i + 1) * SHORT));
    // The first 64 KB are always read as one, so blank lines fill them.
    const blank = Buffer.from(`${" ".repeat(65_535)}\n`);
    expect(await resultOf(read(Buffer.concat([blank, bytes]), options))).toEqual(
      await resultOf(readTable(Readable.from([blank, ...pieces]), options)),
    );
  });
  await fc.assert(property, { numRuns: 120 });
});

test("every number is the nearest float64 to what is written", async () => {
  const finite = fc.double({ min: -1e25, max: 1e25, noNaN: true });
  const scaled = fc.tuple(fc.integer(), fc.integer({ min: 1 }), fc.integer({ min: -12, max: 8 }));
  const number = fc.oneof(
    finite,
    scaled.map(([top, bottom, power]) => (top / bottom) * 10 ** power),
  );
  const cells = fc
    .sample(fc.tuple(number, fc.nat(19)), 5000)
    .flatMap(([value, digits]) => [value.toExponential(digits), value.toFixed(digits + 1)]);
  const written = ["0.5", ...cells, "9007199254740992.5", "4503599627370497.5", "-0.0"];
  expect(await readCells(written)).toEqual(written.map(Number));
});

test("a column with more distinct texts than the kernel keeps is read in full", async () => {
  const cells = Array.from({ length: 40_000 }, (_, i) => `id${i % 30_000}`);
  expect((await readCells(cells)).join()).toBe(cells.join());
});

test("a long file is read where there is no WebAssembly", () => {
  const script = `import { readTable } from "@sepal/datasets/node";
    delete globalThis.WebAssembly;
    process.stdout.write((await readTable(process.stdin)).column("b").join());`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    input: `a,b\n${"1,2.5\n".repeat(LONG)}`,
    cwd: import.meta.dirname,
  });
  expect(String(output)).toBe(repeat("2.5", LONG).join());
});
