// Each file reads as the program that wrote it would read it.
import { gzipSync } from "node:zlib";
import type { ReadOptions, Value } from "@sepal/datasets";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { at, bytesOf } from "./files.js";
import { grid, read } from "./reading.js";

const MOMENT = at("2024-03-25T10:30");
const CLOCK = 37_800_000;
const SPAN = 86_401_000;

async function gridOf(name: string, options?: ReadOptions): Promise<Value[][]> {
  return grid(await read(bytesOf(name), options));
}

describe("Arrow and Parquet", () => {
  // It comes first, since a decoder is loaded only once.
  test("Zstandard's decoder is not fetched, which a content security policy could forbid", async () => {
    vi.stubGlobal("fetch", () => Promise.reject(new TypeError("Failed to fetch")));
    onTestFinished(() => void vi.unstubAllGlobals());
    expect(await gridOf("zstd.feather")).toEqual(await gridOf("lz4.feather"));
  });

  test.each(["types.feather", "types.parquet"])(
    "%s keeps digits, and has one unit of time",
    async (name) => {
      const table = await read(bytesOf(name));
      const inEachUnit = ["s", "ms", "us", "ns"].flatMap((unit) => [
        [`clock ${unit}`, CLOCK, null, 0],
        [`span ${unit}`, SPAN, null, -SPAN],
        [`at ${unit}`, MOMENT, null, at("1960-01-02T00:00")],
      ]);
      expect(table.columnNames.map((column) => [column, ...table.column(column)])).toEqual([
        ["id", "12345678901234567891", null, "-1"],
        ["scaled id", "12345678901234567891", null, "-1"],
        ["price", 1.14, null, -0.07],
        ["unsigned", 2 ** 32 - 1, null, 0],
        ["huge", "18446744073709551615", null, "0"],
        ["half", 1.5, null, -2],
        ["day", at("2024-03-25T00:00"), null, at("1969-12-31T00:00")],
        ["zoned", at("2024-03-25T10:30:00.123"), null, new Date(-1)],
        ...inEachUnit,
      ]);
      expect(table.warnings).toContain(
        "Column 'bytes' is left out: in row 1 it holds a list, an object or bytes.",
      );
    },
  );

  test.each(["periods.feather", "periods.parquet"])("a period in %s is its start", async (name) => {
    expect(await gridOf(name)).toEqual(await gridOf("periods.csv"));
  });

  test.each(["long.feather", "long.arrow"])("%s is right in every LZ4 block", async (name) => {
    const table = await read(bytesOf(name));
    const rows = Array.from({ length: 20_000 }, (_, i) => i);
    expect(table.column("n")).toEqual(rows.map((i) => (i % 7) * 0.5));
    expect(table.column("tone")).toEqual(rows.map((i) => `t${i % 3}`));
  });

  test.each(["snappy.parquet", "lz4.feather", "polars-lz4.arrow"])(
    "options apply to %s as to CSV",
    async (name) => {
      const options = { kinds: { day: "string", code: "number" }, missing: ["0", "pâle"] } as const;
      const expected = await gridOf("table.tsv.gz", options);
      expect(await gridOf(name, options)).toEqual(expected);
    },
  );

  test.each([
    ...["snappy", "zstd", "lz4", "gzip", "brotli"].map((codec) => `varied-${codec}.parquet`),
    "varied.arrow",
  ])("%s is right in every page and encoding", async (name) => {
    const rows = Array.from({ length: 4000 }, (_, i) => (i * i * 7919) % 1009).map((n) => [
      n % 11 === 0 ? null : n - 500,
      n / 8,
      n % 7 === 0 ? null : n % 3 === 0,
      n % 13 === 0 ? null : `é${n}${"ab".repeat(n % 40)}z`,
      new Date((n - 500) * 86_400_123),
    ]);
    const table = await read(bytesOf(name));
    expect(grid(table).slice(1)).toEqual(rows);
    expect(table.columns[3]).toEqual((await read(table.toCsv())).columns[3]);
  });

  test("dictionaries may grow or be replaced, and values may come in runs", async () => {
    const table = await read(bytesOf("layouts.arrows"));
    expect(table.columnNames.map((name) => [name, ...table.column(name)])).toEqual([
      ["tone", "q", "p", "r", "p", "s", null],
      ["run", 1, 1, 1.5, 1.5, 0.5, 0.5],
      ["none", null, null, null, null, null, null],
    ]);
    expect(table.warnings).toEqual(["Column 'pair' is left out: it holds lists or objects."]);
  });

  test("a column that claims a vast length is refused before it is read", async () => {
    const bytes = bytesOf("uncompressed.feather");
    // A column's length, then its count of missing values.
    const node = Buffer.from(BigInt64Array.of(4n, 1n).buffer);
    bytes.writeUInt32LE(2e9, bytes.lastIndexOf(node));
    await expect(read(bytes)).rejects.toThrow("its columns differ in length");
  });

  test("LZ4 data that unpacks to another size is refused", async () => {
    const bytes = bytesOf("long.feather");
    const sizeAt = bytes.indexOf(Uint8Array.of(0x04, 0x22, 0x4d, 0x18)) - 8;
    bytes.writeUInt32LE(bytes.readUInt32LE(sizeAt) + 8, sizeAt);
    await expect(read(bytes)).rejects.toThrow("its LZ4 data is malformed");
  });

  describe.each([
    ["snappy", "Snappy"],
    ["zstd", "Zstandard"],
    ["gzip", "gzip"],
    ["brotli", "Brotli"],
  ])("a page of varied-%s.parquet", (codec, name) => {
    test.each([-1, 1])("is refused if its stated size is out by %i", async (error) => {
      const bytes = bytesOf(`varied-${codec}.parquet`);
      // After the magic number come the page's type, and its unpacked size, doubled.
      bytes[7] += 2 * error;
      await expect(read(bytes)).rejects.toThrow(`its ${name} data is malformed`);
      expect((await read(bytesOf(`varied-${codec}.parquet`))).rowCount).toBe(4000);
    });
  });

  test("pandas' description may hold NaN, or an index that no longer fits the rows", async () => {
    expect(await gridOf("sliced.parquet")).toEqual([["x"], [2.5], [3.5]]);
  });
});

describe("JSON", () => {
  test.each(["columns", "index", "split", "table"])(
    "the %s layout keeps the file's order",
    async (orient) => {
      expect(await gridOf(`years-${orient}.json`)).toEqual([
        ["column1", "name", "2020", "2019"],
        [2, "a", 1, 4],
        [0, "b", 2, 5],
        [1, "c", 3, 6],
      ]);
    },
  );

  test("text that looks like a numbered key is left alone", async () => {
    const text = '{"2":1},{"1":2}';
    expect(grid(await read(JSON.stringify([{ a: text }])))).toEqual([["a"], [text]]);
  });

  test("pandas' default layout is not transposed", async () => {
    expect(await gridOf("unlabelled.json")).toEqual([
      ["0", "1", "2"],
      [1.5, 2.5, 3.5],
      [4.5, 5.5, 6.5],
    ]);
    expect((await gridOf("named-rows.json"))[0]).toEqual(["column1", "x", "y"]);
  });

  test("the names that are expected tell records from columns", async () => {
    const table = await read('{"p":{"x":1,"y":2}}', { kinds: { x: "number" } });
    expect([grid(table), table.warnings]).toEqual([
      [
        ["column1", "x", "y"],
        ["p", 1, 2],
      ],
      [],
    ]);
  });

  test("durations of whole days are not dates in 1970", async () => {
    expect(await gridOf("durations.json")).toEqual([["t"], [864e5], [2 * 864e5], [3 * 864e5]]);
  });
});

describe("xlsx", () => {
  function edited(name: string, part: string, edit: (xml: string) => string): Uint8Array {
    const parts = unzipSync(bytesOf(name));
    const xml = strFromU8(parts[part]);
    expect(edit(xml)).not.toBe(xml);
    return zipSync({ ...parts, [part]: strToU8(edit(xml)) });
  }

  test.each(["1900", "1904", "iso"])("dates-%s.xlsx is the same in any time zone", async (name) => {
    vi.stubEnv("TZ", "America/New_York");
    onTestFinished(() => void vi.unstubAllEnvs());
    const row = [...new Array(7).fill(MOMENT), ...new Array(5).fill(1.5), CLOCK, SPAN];
    expect((await gridOf(`dates-${name}.xlsx`))[1]).toEqual(row);
  });

  test("the 1904 system may be marked with a word", async () => {
    const book = edited("dates-1904.xlsx", "xl/workbook.xml", (xml) =>
      xml.replace('date1904="1"', 'date1904="true"'),
    );
    expect((await read(book)).column("c1")).toEqual([MOMENT]);
  });

  test("charts and hidden sheets are passed over, and a formula with no value is pointed out", async () => {
    const table = await read(bytesOf("sheets.xlsx"));
    expect(grid(table)).toEqual([
      ["text", "n"],
      ["a<b & 🌸", null],
      ["plain", null],
    ]);
    expect(table.warnings[0]).toContain("without their values, as in cell B3");
    expect(await gridOf("sheets.xlsx", { sheet: "R&D" })).toEqual(grid(table));
    expect((await gridOf("sheets.xlsx", { sheet: "Lookup" }))[0]).toEqual(["old", "x"]);
  });

  test("cells merged down a column all have their value", async () => {
    expect((await gridOf("merged.xlsx")).slice(1)).toEqual([
      ["u", 1, 1.5],
      ["u", 2, null],
      ["v", 1, 2.5],
    ]);
  });

  test("a sheet may have prefixes, escapes, guides to pronunciation and no addresses", async () => {
    const text = (inner: string): string => `<x:c t="inlineStr"><x:is>${inner}</x:is></x:c>`;
    const name = text("<x:t>東</x:t><x:rPh><x:t>ひがし</x:t></x:rPh>");
    const cell = text("<x:t>&#x1F338;_x000A__x005F_x0041_</x:t>");
    const sheet = `<x:worksheet xmlns:x="urn:x"><x:row>${name}${text("<x:t>n</x:t>")}</x:row><x:row>${cell}<x:c><x:v>2</x:v></x:c></x:row></x:worksheet>`;
    const book = edited("merged.xlsx", "xl/worksheets/sheet1.xml", () => sheet);
    expect(grid(await read(book))).toEqual([
      ["東", "n"],
      ["🌸\n_x0041_", 2],
    ]);
  });

  test("a line end in a cell is an LF, as in CSV, unless it is escaped", async () => {
    const cells = ["name", "a\r\nb\rc&#13;d"].map(
      (text) => `<row><c t="inlineStr"><is><t>${text}</t></is></c></row>`,
    );
    const book = edited(
      "merged.xlsx",
      "xl/worksheets/sheet1.xml",
      () => `<w>${cells.join("")}</w>`,
    );
    expect((await read(book)).column("name")).toEqual(["a\nb\nc\rd"]);
  });

  test("a sheet that stops between rows is refused", async () => {
    const cut = (xml: string): string => xml.slice(0, xml.lastIndexOf("<row"));
    await expect(read(edited("merged.xlsx", "xl/worksheets/sheet1.xml", cut))).rejects.toThrow(
      "damaged, cut short",
    );
  });
});

describe("ARFF", () => {
  const HEAD =
    "@relation r\n@attribute a numeric % {cm}\n@attribute c {x y} % was {x,y,z}\n@data\n";
  const dated = (pattern: string, cell: string): string =>
    `@relation r\n@attribute eu date "dd/MM/yyyy"\n@attribute d date "${pattern}"\n@data\n01/02/2024,"${cell}"`;

  test.each([
    "1 y",
    "1,y,",
    "1,,y",
    "1 ,\ty % hi",
    "1,y,{5}",
    "1 y {0.5}",
    "{0 1 1 y}",
    "{0 1, 1 y}, {2}",
    "1.0E0,y",
    "+001d,y",
  ])("the row %j is 1 and y", async (row) => {
    expect(grid(await read(`${HEAD}${row}\nNaN,x\nInfinity,x`)).slice(1)).toEqual([
      [1, "y"],
      [null, "x"],
      [Number.POSITIVE_INFINITY, "x"],
    ]);
  });

  test("NA is a value only where an attribute allows it", async () => {
    const listed = await read(`${HEAD.replace("{x y}", "{x NA}")}1,NA\n2,?`);
    expect(listed.column("c")).toEqual(["NA", null]);
    expect((await read(`${HEAD}1,x`)).columns[1].notation).toBeUndefined();
  });

  test("weights are left out with a warning", async () => {
    expect((await read(`${HEAD}1,x,{5}`)).warnings).toEqual([
      "The rows' weights, as in line 5, are left out.",
    ]);
  });

  test.each([
    ["MM/dd/yyyy", "01/02/2024", "2024-01-02T00:00"],
    ["yy-MM-dd", "24-03-15", "2024-03-15T00:00"],
    ["yyyy-MM", "2024-03", "2024-03-01T00:00"],
    ["yyyy-dd-MM", "2024-03-04", "2024-04-03T00:00"],
    ["yyyyMMddHHmm", "202403251030", "2024-03-25T10:30"],
    ["EEE, d MMM yyyy h:mm a", "Mon, 25 Mar 2024 12:30 AM", "2024-03-25T00:30"],
    ["yyyy-MM-dd'T'HH:mm:ss.SSSZ", "2024-03-25T10:30:00.250+0100", "2024-03-25T09:30:00.250"],
    ["HH:mm", "10:30", "1970-01-01T10:30"],
  ])("a date in the pattern %s is read by it", async (pattern, cell, time) => {
    expect(grid(await read(dated(pattern, cell)))[1]).toEqual([at("2024-02-01T00:00"), at(time)]);
  });

  test("a date that does not fit its pattern is refused", async () => {
    await expect(read(dated("yy-MM-dd", "24/03/15"))).rejects.toMatchObject({
      message: expect.stringContaining("its attribute has the pattern 'yy-MM-dd'"),
      details: { rows: [0], columns: ["d"], value: "24/03/15" },
    });
    await expect(read(dated("yyyy-ww", "2024-12"))).rejects.toThrow(
      "a date by year, month and day",
    );
    expect((await read(dated("yy-MM-dd", "soon"), { columns: ["eu"] })).columnNames).toEqual([
      "eu",
    ]);
  });
});

describe("R's write.table", () => {
  test.each(["quoted", "plain", "tabs", "commas"])("r-%s.txt has row names", async (name) => {
    expect(await gridOf(`r-${name}.txt`)).toEqual([
      ["column1", "x", "g"],
      ["q", 2.5, "b"],
      ["r", 3.5, null],
    ]);
  });

  test.each([
    "id,price\n1,2,5\n2,3,75\n",
    "name,age\nLi, Bo,34\nWu, Al,51\n",
    "g;x\na;1;2\na;3;4\n",
  ])("%j has none, so no name goes to the wrong column", async (text) => {
    const names = await read(text).then(
      (table) => table.columnNames,
      () => [],
    );
    expect(names).not.toContain(/\w+/.exec(text)?.[0]);
  });
});

describe("pickles", () => {
  test("zones, times of day, durations and decimals are plain data", async () => {
    const twice = at("2024-10-27T01:30");
    expect((await gridOf("values.pkl"))[1]).toEqual([
      MOMENT,
      MOMENT,
      MOMENT,
      MOMENT,
      twice,
      CLOCK,
      SPAN,
      SPAN,
      1.14,
    ]);
  });

  test("Python 2's strings may be windows-1252, and its dates are bytes", async () => {
    const pickle =
      "(lp0\n(dS'a'\nS'\\x80 x'\nsS'd'\ncdatetime\ndate\n(S'\\x07\\xe8\\x03\\x19'\ntRsa.";
    expect(grid(await read(pickle, { encoding: "windows-1252" }))[1]).toEqual([
      "€ x",
      at("2024-03-25T00:00"),
    ]);
  });
});

describe("gzip of several members", () => {
  const members = ["a,b\n1,2\n", "3,4\n".repeat(30_000), "5,6\n"].map((text) => gzipSync(text));

  test("is read whole", async () => {
    const expected = await read(`a,b\n1,2\n${"3,4\n".repeat(30_000)}5,6\n`);
    expect(expected.rowCount).toBe(30_002);
    expect((await read(Buffer.concat(members))).toCsv()).toBe(expected.toCsv());
  });

  test.each([-1, 0, 1])("is read whole if a member ends %i bytes after a chunk", async (past) => {
    const stored = (text: string): Buffer => gzipSync(text, { level: 0 });
    const padding = 2 ** 14 + past - stored("a,b\n1,2\n").length;
    const first = stored(`a,b\n1,2${" ".repeat(padding)}\n`);
    expect(first.length).toBe(2 ** 14 + past);
    const table = await read(Buffer.concat([first, members[2], Buffer.alloc(40_000)]));
    expect(table.column("a")).toEqual([1, 5]);
  });

  test.each([1, 8, 20])("is refused without its last %i bytes", async (lost) => {
    await expect(read(Buffer.concat(members).subarray(0, -lost))).rejects.toThrow("cut short");
  });

  test("is refused if a member's checksum is wrong", async () => {
    const bytes = Buffer.concat(members);
    bytes[bytes.length - 5] ^= 1;
    await expect(read(bytes)).rejects.toThrow("damaged, cut short or not gzip");
  });
});
