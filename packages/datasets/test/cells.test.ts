import { describe, expect, test } from "vitest";
import { edgeCase, fc } from "../../../testing/index.js";
import { grid, read, readCells, repeat } from "./reading.js";

edgeCase("csv-ids-stay-text", async ({ input, params, expect: { columns, rows } }) => {
  expect(grid(await read(input.csv, { kinds: params.dtype }))).toEqual([columns, ...rows]);
});

edgeCase("csv-missing-markers", async ({ input, expect: { columns, rows } }) => {
  expect(grid(await read(input.csv))).toEqual([columns, ...rows]);
});

describe("numbers", () => {
  test.each([
    [
      ["1", "+2", "-.5", "3.", "1e3", "1.5E-2", "−4", "５．１"],
      [1, 2, -0.5, 3, 1000, 0.015, -4, 5.1],
    ],
    [
      ["inf", "-Infinity"],
      [Infinity, -Infinity],
    ],
    [
      ["1,234", "950", "1,234.5", "12,34,567"],
      [1234, 950, 1234.5, 1234567],
    ],
    [
      ["1,234", "0,5"],
      [1.234, 0.5],
    ],
    [
      ["1.234", "1.234.567", "2,5"],
      [1234, 1234567, 2.5],
    ],
    [
      ["1.234", "2.500"],
      [1.234, 2.5],
    ],
    [
      ["1 234,5", "1\u202f000", "2'000"],
      [1234.5, 1000, 2000],
    ],
    [
      ["$1,200", "-$5", "$-6", "($7.50)", "8"],
      [1200, -5, -6, -7.5, 8],
    ],
    [
      ["5,50 €", "12-"],
      [5.5, -12],
    ],
    [
      ["12.3%", "0", "7 %"],
      [0.123, 0, 0.07],
    ],
    [
      ["39.1 mm", "40 mm"],
      [39.1, 40],
    ],
    [
      ["01", "12"],
      [1, 12],
    ],
    [
      ["007", "001.5"],
      [7, 1.5],
    ],
    [
      ["100000000000000000000", "1"],
      [1e20, 1],
    ],
    [
      ["-", "None", "1", "n.a.", "?"],
      [null, null, 1, null, null],
    ],
  ])("%j are %j", async (cells, values) => {
    expect(await readCells(cells)).toEqual(values);
  });

  test.each([
    [["0042", "42"]],
    [["9007199254740993", "1"]],
    [["0x1F", "1_000", "1.2.3", "1e999", "1-2"]],
    [["$5", "€5"]],
    [["5 kg", "5 g"]],
    [["4g", "5g"]],
    [["None", "-", "Na"]],
    [["None", "1", "high"]],
  ])("%j stay text", async (cells) => {
    expect(await readCells(cells)).toEqual(cells);
  });

  test("any decimal is rounded exactly as the engine rounds it", async () => {
    const digits = fc.stringMatching(/^\d{1,24}$/);
    const written = fc.oneof(
      fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
      fc.double({ noNaN: true, min: 1e-4, max: 1e6 }).map((value) => value.toPrecision(17)),
      fc.tuple(digits, digits).map(([whole, fraction]) => `${whole.slice(0, 5)}.${fraction}`),
      // Halfway between two floats.
      fc.bigInt(2n ** 52n, 2n ** 53n).map((whole) => `${whole}.5`),
    );
    const cells = ["0.5", ...fc.sample(written, 5000)];
    expect(await readCells(cells)).toEqual(cells.map(Number));
    expect(await readCells(cells.map((cell) => cell.replace(".", ",")))).toEqual(cells.map(Number));
  });

  test("another column settles the decimal mark, and so does the option", async () => {
    expect(grid(await read("a;b\n1.234;0,5\n"))[1]).toEqual([1234, 0.5]);
    expect(grid(await read('a,b\n"1,234",0.5\n'))[1]).toEqual([1234, 0.5]);
    expect(await readCells(["1,234"], { decimal: "," })).toEqual([1.234]);
    expect(await readCells(["1,234"], { decimal: "." })).toEqual([1234]);
  });

  test("a cell far down corrects the doubtful ones above it", async () => {
    const values = await readCells([...repeat("1,500", 3000), "2,5"]);
    expect([values[0], values[2999], values[3000]]).toEqual([1.5, 1.5, 2.5]);
  });

  test.each([
    [
      ["1,234", "5"],
      "Column 'v' has '1,234' in line 2, and nothing in the file settles whether that is a decimal mark or groups thousands. Set the `decimal` option to '.' or ','.",
    ],
    [
      ["1.5", "2,5"],
      "Column 'v' has '2,5' in line 3 and '1.5' in line 2, which differ in their decimal mark.",
    ],
    [[...repeat("1.500", 3000), "2,5"], "which differ in their decimal mark"],
    [["5%", "7"], "not all of its numbers have that unit"],
    [["5 kg", "7"], "not all of its numbers have that unit"],
    [
      ["01/02/2024", "03/04/2024"],
      "the day or the month comes first. Set the `dateOrder` option to 'dmy' or 'mdy'.",
    ],
    [["13/02/2024", "02/13/2024"], "which differ in their order of day and month"],
  ])("doubt is refused (%#)", async (cells, message) => {
    await expect(readCells(cells)).rejects.toThrow(message);
  });

  test("between semicolons, 1.234 is in doubt too", async () => {
    await expect(read("a;b\n1.234;5\n")).rejects.toThrow("Set the `decimal` option");
  });
});

describe("dates", () => {
  const day = new Date("2024-03-25");

  test.each([
    "2024-03-25",
    "2024/3/25",
    "25/03/2024",
    "3/25/24",
    "25.03.2024",
    "25-Mar-24",
    "25MAR2024",
    "25th March 2024",
    "Mar 25, 2024",
    "Monday, March 25, 2024",
    "2024-03-25T00:00:00.000Z",
    "2024-03-25 02:00:00+02:00",
    "3/25/2024 12:00 AM",
    "Sun, 24 Mar 2024 19:00:00 GMT-0500",
  ])("%s is read", async (cell) => {
    expect(await readCells([cell])).toEqual([day]);
  });

  test.each([
    "2023-02-29",
    "2024-13-01",
    "31/04/2024",
    "1.2.24",
    "2024-03-25 24:00",
    "25 Foo 2024",
  ])("%s is text", async (cell) => expect(await readCells([cell])).toEqual([cell]));

  test("any day and second is the one that Date gives", async () => {
    const range = { min: new Date("0000-01-01"), max: new Date("9999-12-31"), noInvalidDate: true };
    const times = fc.sample(fc.date(range), 2000).map((date) => date.toISOString());
    const cells = times.map((time, i) => time.slice(0, [10, 19, 23][i % 3]));
    const dates = cells.map((cell) => new Date(cell.length > 10 ? `${cell}Z` : cell));
    expect(await readCells(cells)).toEqual(dates);
  });

  test("a day that does not exist is refused among dates", async () => {
    await expect(readCells([...repeat("2000-02-29", 20), "1900-02-29"])).rejects.toThrow(
      "has '1900-02-29' in line 22, where a date is expected",
    );
  });

  test("a later cell or the option settles the order", async () => {
    const april = new Date("2024-04-03");
    expect(await readCells(["03/04/2024", "25/03/2024"])).toEqual([april, day]);
    expect(await readCells(["04/03/2024"], { dateOrder: "mdy" })).toEqual([april]);
  });
});

describe("kinds", () => {
  test("booleans are read in any case, and other spellings only where declared", async () => {
    expect(await readCells(["True", "FALSE", "", "false"])).toEqual([true, false, null, false]);
    expect(await readCells(["yes", "no"])).toEqual(["yes", "no"]);
    expect(await readCells(["yes", "0"], { kinds: { v: "boolean" } })).toEqual([true, false]);
  });

  test("a declared kind is matched loosely, and a name that the file lacks is ignored", async () => {
    expect(await readCells(["1.50", "NA"], { kinds: { " V": "string", w: "date" } })).toEqual([
      "1.50",
      null,
    ]);
    expect(await readCells(["0042"], { kinds: { v: "number" } })).toEqual([42]);
    await expect(readCells(["x"], { kinds: { v: "number" } })).rejects.toThrow("has 'x' in line 2");
  });

  test.each([0, 19])(
    "one word in twenty cells, at %i, is refused with its place and the remedies",
    async (at) => {
      const cells = repeat("1.5", 20).with(at, "oops");
      await expect(readCells(cells)).rejects.toThrow(
        `Column 'v' has 'oops' in line ${at + 2}, where a number is expected. Correct the cell. Set the \`missing\` option to 'oops' if it marks a missing value. Set the \`kinds\` option to 'string' for 'v' to read it as text. Set the \`skipLines\` option to ${at + 2}`,
      );
      expect((await readCells(cells, { missing: ["oops"] }))[at]).toBeNull();
      expect(await readCells(cells, { kinds: { v: "string" } })).toEqual(cells);
    },
  );

  test("a few more words make a column text, with a warning", async () => {
    const table = await read(["v", ...repeat("1", 9), "oops"].join("\n"), { header: true });
    expect(table.warnings[0]).toContain("'oops' in line 11, so it is read as text");
  });

  test("a column that turns out to be text late keeps its earlier spellings", async () => {
    const cells = [...repeat("1.50", 20_000), ...repeat("word", 2000)];
    expect(await readCells(cells)).toEqual(cells);
    expect((await readCells([...repeat("", 500), "word"])).slice(-2)).toEqual([null, "word"]);
  });

  test("markers of a missing value can be added to, by text or by value, and the usual ones turned off", async () => {
    expect(await readCells(["-999.0", "NA", "1"], { missing: ["-999"] })).toEqual([null, null, 1]);
    expect(await readCells(["NA", "", "ZA"], { usualMissing: false })).toEqual(["NA", null, "ZA"]);
  });
});

describe("notation", () => {
  test("a column's header says how it was written", async () => {
    const table = await read("a;b;c;d\n1,5 kg;25/03/2024;12%;x\n2 kg;01/04/2024;20%;y\n", {
      missing: ["-1"],
    });
    const missing = ["-1"];
    expect(
      table
        .fill(0)
        .take([1])
        .columns.map(({ notation }) => notation),
    ).toEqual([
      { decimal: ",", unit: "kg", missing },
      { dateOrder: "dmy", missing },
      { decimal: ",", unit: "%", largestFraction: 0.8, missing },
      { missing },
    ]);
  });

  test("codes that are equal as numbers stay apart, but padded months are numbers", async () => {
    const table = await read("code,month\n01,01\n1,02\n2,11\n");
    expect(table.column("code")).toEqual(["01", "1", "2"]);
    expect(table.column("month")).toEqual([1, 2, 11]);
  });

  test.each([
    [["APAC", "EU", "NA"], "NA", 1],
    [["ZA", "", "NA"], "NA", 1],
    [["CA", "NY", "NA"], null, 1],
    [["red", "", "NA"], null, 1],
    [["red", "blue", "NA"], null, 0],
    [["M", "F", "NA"], null, 0],
  ])("in %j NA is %s, with %i warnings", async (cells, value, warnings) => {
    for (const order of [cells, cells.toReversed()]) {
      const csv = `v,n\n${order.map((cell, i) => `${cell},${i}`).join("\n")}\n`;
      for (const text of [csv, JSON.stringify(order.map((v) => ({ v: v || null })))]) {
        const table = await read(text);
        expect(table.column("v")).toEqual(
          order.map((cell) => (cell === "NA" ? value : cell || null)),
        );
        expect(table.warnings).toHaveLength(warnings);
      }
    }
  });
});
