import type { ReadOptions } from "@sepal/datasets";
import { SepalError } from "@sepal/linalg";
import { unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { bytesOf } from "./files.js";
import { read } from "./reading.js";

const ARFF = Buffer.from(`% note
@relation r
@attribute 'leaf size' real
@attribute tone {'dark, red', pale}
@attribute day date "d MMM yy'T'HH:mm"
@attribute note string
@data
1.5, 'dark, red', '25 Mar 24T10:30', "a \\" b" % aside
? pale ? x, {2}
{0 3, 1 pale}
`);

const MARKS = [...Buffer.from("\"'\\,;\t\r\n {}[]<>%?@#.-09(eg")];

/** A run of bytes is replaced with others, or with a copy of another part of the file. */
const splice = fc.record({
  at: fc.nat(),
  removed: fc.oneof(fc.nat(2), fc.nat(60), fc.constant(Number.POSITIVE_INFINITY)),
  added: fc.oneof(
    fc.array(fc.oneof(fc.nat(255), fc.constantFrom(...MARKS)), { maxLength: 3 }),
    fc.nat(),
  ),
});

function damaged(file: Uint8Array): fc.Arbitrary<Uint8Array> {
  return fc.array(splice, { minLength: 1, maxLength: 3 }).map((splices) =>
    splices.reduce<Uint8Array>((bytes, { at, removed, added }) => {
      const start = at % (bytes.length + 1);
      const inserted = Array.isArray(added)
        ? Uint8Array.from(added)
        : file.subarray(added % file.length).subarray(0, 20);
      return Buffer.concat([bytes.subarray(0, start), inserted, bytes.subarray(start + removed)]);
    }, file),
  );
}

async function expectTableOrRefusal(
  files: fc.Arbitrary<Uint8Array>,
  options: ReadOptions,
): Promise<void> {
  const property = fc.asyncProperty(files, async (bytes) => {
    const table = await read(bytes, options).catch(
      (error) => void expect(error).toBeInstanceOf(SepalError),
    );
    // Writing it out shows that every value is one that a table can hold.
    table?.toCsv();
    for (const { values } of table?.columns ?? []) expect(values.length).toBe(table?.rowCount);
  });
  await fc.assert(property, { numRuns: 300 });
}

test.each([
  ["table.csv", "csv"],
  ["german.csv", "csv"],
  ["r-quoted.txt", "csv"],
  ["years-columns.json", "json"],
  ["protocol-0.pkl", "pickle"],
  ["protocol-5.pkl", "pickle"],
  ["values.pkl", "pickle"],
  ["layouts.arrows", "arrow"],
  ["polars-lz4.arrow", "arrow"],
  ["zstd.feather", "arrow"],
  ["snappy.parquet", "parquet"],
  ["polars.parquet", "parquet"],
] as const)("a damaged %s gives a table or a SepalError", (name, format) =>
  expectTableOrRefusal(damaged(bytesOf(name)), { format }),
);

test.each([
  ["layouts.arrows", "arrow"],
  ["polars-uncompressed.arrow", "arrow"],
  ["keyed.parquet", "parquet"],
] as const)("no count in %s is believed, however large one byte makes it", async (name, format) => {
  const file = bytesOf(name);
  for (let at = 0; at < file.length; at++) {
    const table = await read(Uint8Array.from(file).with(at, 0x7f), { format }).catch(
      (error) => void expect(error).toBeInstanceOf(SepalError),
    );
    expect(table?.rowCount ?? 0).toBeLessThanOrEqual(6);
  }
});

test("a damaged ARFF file gives a table or a SepalError", async () => {
  expect((await read(ARFF)).rowCount).toBe(3);
  await expectTableOrRefusal(damaged(ARFF), { format: "arff" });
});

test("a damaged sheet gives a table or a SepalError", () => {
  const parts = unzipSync(bytesOf("merged.xlsx"), {
    filter: ({ name }) => !name.includes("theme"),
  });
  const sheet = "xl/worksheets/sheet1.xml";
  const books = damaged(parts[sheet]).map((xml) =>
    zipSync({ ...parts, [sheet]: xml }, { level: 0 }),
  );
  return expectTableOrRefusal(books, {});
});

test.each([
  ["csv", `a,b\n${'"'.repeat(300_001)}`],
  ["arff", `@relation r\n@attribute a real\n@data\n'${"\\' ".repeat(100_000)}`],
  ["arff", `@relation r\n@attribute a date "${"y ".repeat(100_000)}"\n@data`],
  ["pickle", "(".repeat(300_000)],
] as const)("a long run of one mark in %s is refused (%#)", async (format, text) => {
  await expect(read(text, { format })).rejects.toBeInstanceOf(SepalError);
});
