import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { readTable as readBytes, Table } from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { edgeCase, fc } from "../../../testing/index.js";
import { at, bytesOf, pathOf } from "./files.js";
import { grid, read } from "./reading.js";
import { scratchFolder } from "./scratch-folder.js";

// biome-ignore format: a table
const TABLE = [
  ["id", "code", "size", "count", "tone", "ok", "day", "at", "flag"],
  ["9007199254740993", "0042", 1.5, 3, "dark, red", true, at("2024-02-29T00:00"), at("2024-01-02T10:30"), true],
  ["9007199254740995", "42", null, null, "pâle", false, null, at("2020-12-31T23:59:59"), false],
  ["3", "007", -0.25, -5e9, null, null, at("1969-07-20T00:00"), null, false],
  ["-4", null, 1e-7, 0, 'say "hi" \\ 日本', true, at("2001-01-02T00:00"), at("1999-05-06T07:08:09"), true],
];

// biome-ignore format: grouped by format
const FILES = [
  "table.csv", "german.csv", "table.tsv.gz", "table.xlsx", "snappy.parquet", "zstd.parquet",
  "polars.parquet", "polars.arrows", "polars-lz4.arrow", "polars-uncompressed.arrow",
  "lz4.feather", "zstd.feather", "uncompressed.feather",
  "records.json", "columns.json", "index.json", "split.json", "table.json", "table.jsonl",
  "protocol-0.pkl", "protocol-2.pkl", "protocol-5.pkl",
];

describe.each(FILES)("%s, as pandas or polars wrote it", (name) => {
  test("gives the one table from a path, nameless bytes, a File, a stream and gzip", async () => {
    const bytes = bytesOf(name);
    const tables = [
      await readTable(pathOf(name)),
      await readBytes(bytes),
      await readBytes(new File([bytes], name)),
      await readTable(createReadStream(pathOf(name), { highWaterMark: 100 })),
      ...(name.endsWith(".gz") ? [] : [await readBytes(gzipSync(bytes))]),
    ];
    for (const table of tables) expect(grid(table)).toEqual(TABLE);
  });

  test.skipIf(name.endsWith(".csv"))("is refused when cut short", async () => {
    const bytes = bytesOf(name);
    await expect(readBytes(bytes.subarray(0, bytes.length - 30))).rejects.toMatchObject({
      name: "SepalError",
    });
  });
});

test.each(["keyed.csv", "keyed.parquet", "keyed.json"])(
  "the index of %s comes first",
  async (name) => {
    const [names, first] = grid(await readTable(pathOf(name)));
    expect([names, first]).toEqual([
      ["column1", "size", "flag"],
      ["w", 1.5, true],
    ]);
  },
);

test("a named range index is kept, and a column of lists is left out with a warning", async () => {
  const table = await readTable(pathOf("nested.parquet"));
  expect([table.columnNames, table.column("n")]).toEqual([
    ["n", "flag"],
    [0, 1, 2, 3],
  ]);
  expect(table.warnings).toEqual(["Column 'tags' is left out: it holds lists or objects."]);
});

describe("xlsx", () => {
  test("a sheet is chosen by name or position", async () => {
    const book = bytesOf("table.xlsx");
    expect((await read(book)).warnings[0]).toBe(
      "Only sheet 'Data' is read. Set the `sheet` option to another of 'Cover', 'Data'.",
    );
    for (const sheet of ["cover", 1])
      expect((await read(book, { sheet })).columnNames).toEqual(["Read me"]);
    await expect(read(book, { sheet: 3 })).rejects.toThrow("There is no sheet 3.");
  });

  test("a zip that claims a vast size is refused before it is unpacked", async () => {
    const book = Buffer.from(zipSync({ "xl/workbook.xml": new Uint8Array(1) }, { level: 0 }));
    book.writeUInt32LE(3e9, book.lastIndexOf("PK\x01\x02") + 24);
    await expect(read(book)).rejects.toThrow("unpacked bytes, and the limit is 2,000,000,000");
  });

  test("a cell in the far corner is refused before the sheet is padded", async () => {
    const parts = unzipSync(bytesOf("table.xlsx"));
    const sheet = "xl/worksheets/sheet1.xml";
    const far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>';
    parts[sheet] = strToU8(strFromU8(parts[sheet]).replace("</sheetData>", far));
    await expect(read(zipSync(parts))).rejects.toThrow("A sheet that reaches cell XFD1048576 has");
  });

  test("another kind of zip is named as such", async () => {
    await expect(read(zipSync({ "a.csv": strToU8("a") }))).rejects.toThrow("not an xlsx workbook");
  });
});

describe("JSON", () => {
  test.each([
    '[{"a":1,"b":"x"},{"b":"y","a":NaN}]',
    '{"a":[1,null],"b":["x","y"]}',
    '[["a","b"],[1,"x"],[null,"y"]]',
    '{"count":2,"results":[{"a":"1","b":" x "},{"b":"y"}]}',
    '\n{"a":1,"b":"x"}\r\n\r\n{"b":"y"}',
  ])("%j is a table", async (text) => {
    expect(grid(await read(text))).toEqual([
      ["a", "b"],
      [1, "x"],
      [null, "y"],
    ]);
  });

  test("one record is one row", async () => {
    expect(grid(await read('{"a":1,"__proto__":2}'))).toEqual([
      ["a", "__proto__"],
      [1, 2],
    ]);
  });

  test("pandas' milliseconds are dates if they are midnights, or declared", async () => {
    const text = '[{"d":1704067200000,"t":1704067200001},{"d":1704153600000,"t":5}]';
    expect(grid(await read(text))[1]).toEqual([new Date("2024-01-01"), 1704067200001]);
    expect((await read(text, { kinds: { t: "date" } })).column("t")[1]).toEqual(new Date(5));
  });

  test.each([
    ['{"a":1}\n{"a":}\n', "not valid JSON in line 2"],
    ['[{"a":1},7]', "There is 7 in record 2, where a record"],
    ['{"a":[1,2],"b":[1]}', "Column 'b' has 1 values, but the file has 2 rows."],
    ["[]", "it has no records"],
    [`[{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}]`, "65 levels of nesting, and the limit is 64"],
  ])("a broken file is refused (%#)", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  test("any records survive JSON and JSON Lines", async () => {
    const text = fc.string({ unit: fc.constantFrom('"', "\\", ":NaN", ",12345678901234567", "}") });
    const row = fc.record({
      n: fc.double({ noNaN: true, noDefaultInfinity: true }),
      s: text.map((s) => `x${s}`),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
        const expected = Table.fromRecords(JSON.parse(JSON.stringify(rows))).toRecords();
        for (const json of [
          JSON.stringify(rows),
          rows.map((one) => JSON.stringify(one)).join("\n"),
        ]) {
          expect((await read(json)).toRecords()).toEqual(expected);
        }
      }),
    );
  });
});

describe("ARFF", () => {
  const HEAD =
    "@relation r\n@attribute n numeric\n@attribute c {a,b}\n@attribute d date 'dd/MM/yyyy'\n@data\n";

  edgeCase("arff-quotes-and-spaces", async ({ input, expect: { columns, rows } }) => {
    expect(grid(await read(input.arff))).toEqual([columns, ...rows]);
  });

  test("sparse rows, tabs, comments and a date's pattern are understood", async () => {
    const rows = grid(await read(`${HEAD}{1 b, 2 01/02/2024}\n{}\n1\ta\t? % why\n`)).slice(1);
    expect(rows).toEqual([
      [0, "b", new Date("2024-02-01")],
      [0, "a", null],
      [1, "a", null],
    ]);
  });

  test.each([
    [`${HEAD}1,z,?`, "Column 'c' has 'z' in line 6, but its attribute lists only 'a', 'b'."],
    [`${HEAD}x,a,?`, "Column 'n' has 'x' in line 6, where a number is expected."],
    [`${HEAD}1,a`, "There are 2 values in line 6, but 3 attributes."],
    [`${HEAD}{3 1}`, "There is '3 1' in line 6, where a column number below 3"],
    ["@relation r\n@attribute bag relational\n@data", "in line 2, where an @attribute"],
    ["@relation r\n", "it has no @data line"],
  ])("a broken file is refused (%#)", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  test("any quoted text survives", async () => {
    const text = fc.string({ unit: fc.constantFrom(..."a ,%'\"\\{}?\t") }).map((s) => `x${s}x`);
    const quoted = (value: string): string => `'${value.replace(/['\\]/g, "\\$&")}'`;
    await fc.assert(
      fc.asyncProperty(text, text, async (name, cell) => {
        const arff = `@relation r\n@attribute ${quoted(name)} string\n@attribute n real\n@data\n${quoted(cell)},1`;
        expect(grid(await read(arff))).toEqual([
          [name, "n"],
          [cell, 1],
        ]);
      }),
    );
  });
});

describe("pickles", () => {
  edgeCase("pickle-crlf", async ({ input, expect: { value } }) => {
    // The text NaN is a missing value in a table.
    const rows = Object.entries<{ pay: unknown; poi: boolean }>(value).map(
      ([key, { pay, poi }]) => [key, pay === "NaN" ? null : pay, poi],
    );
    expect(grid(await read(input.pickle))).toEqual([["column1", "pay", "poi"], ...rows]);
  });

  test("Python 2 strings are decoded like any text", async () => {
    const pickle = (escapes: string): string => `(lp0\n(dS'a'\nS'Jos${escapes}'\nsa.`;
    expect((await read(pickle("\\xc3\\xa9"))).column("a")).toEqual(["José"]);
    await expect(read(pickle("\\xe9"))).rejects.toThrow("Set the `encoding` option");
    expect((await read(pickle("\\xe9"), { encoding: "latin1" })).column("a")).toEqual(["José"]);
  });

  test("anything but plain data is refused by name", async () => {
    await expect(read("(lp0\ncbuiltins\nprint\n(S'x'\ntRa.")).rejects.toThrow(
      "needs Python's 'builtins.print'",
    );
    await expect(readTable(pathOf("data-frame.pkl"))).rejects.toThrow(
      "Save the table as CSV or Parquet",
    );
  });

  test("references cannot blow a small file up, or go round for ever", async () => {
    const wide = Array.from({ length: 2000 }, (_, i) => `Vk${i}\nNs`).join("");
    await expect(read(`(lp0\n(dp1\n${wide}a${"g1\na".repeat(2000)}.`)).rejects.toThrow(
      "repeats its own parts",
    );
    await expect(read("(lp0\n(dVa\ng0\nsa.")).rejects.toThrow("levels of nesting");
  });
});

describe("sources", () => {
  test("a missing file and a folder are named", async () => {
    const folder = scratchFolder();
    await expect(readTable(`${folder}/no.csv`)).rejects.toThrow(
      `Cannot read '${folder}/no.csv': there is no such file or folder.`,
    );
    await expect(readTable(folder)).rejects.toThrow(`Cannot read '${folder}': it is a folder.`);
  });

  test("a URL that is not a file's is refused", async () => {
    await expect(readTable(new URL("data:text/csv,a"))).rejects.toMatchObject({
      name: "SepalError",
      code: "invalid-input",
    });
  });

  test("an error gives its rows, columns and remedies as data", async () => {
    const error = await read("a,b,c\n1,2,3\n4,5\n6,7,8\n").catch((thrown) => thrown);
    expect(error.details).toEqual({ rows: [1], columns: ["c"] });
    expect(error.parts).toContainEqual({ option: "skipLines", value: 3 });
  });

  test("a path is refused where there is no file system", async () => {
    await expect(readBytes("a.csv" as never)).rejects.toThrow(
      "import readTable from @sepal/datasets/node",
    );
  });

  test("a wrong option is refused", async () => {
    await expect(read("a", { separator: ";" } as never)).rejects.toThrow(
      "has no option 'separator'",
    );
    await expect(read("a", { header: 0 })).rejects.toThrow(
      "header must be true or false, or a whole number",
    );
  });

  test("a stream is read again for a late column of text, unless it has gone too far", async () => {
    const stream = (padding: number): Readable =>
      Readable.from([
        "a,b\n",
        ...new Array(200).fill(`1.0,${" ".repeat(padding)}2\n`),
        "x,2\n".repeat(50),
      ]);
    expect((await readTable(stream(0))).column("a")[0]).toBe("1.0");
    await expect(readTable(stream(340_000))).rejects.toThrow(
      "too far into the stream to read it again. Set the `kinds` option to 'string' for 'a'",
    );
  });
});
