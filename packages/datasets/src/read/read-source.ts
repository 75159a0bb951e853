import { SepalError } from "@sepal/linalg";
import { checkOptions } from "@sepal/linalg/options";
import type { Table } from "../table/table.js";
import type { Inflate } from "./gzip.js";
import { type Format, READ_RULES, type ReadOptions } from "./read-options.js";
import { invalidFile, type Source, withHead } from "./source.js";

type Reader = (source: Source, options: ReadOptions) => Promise<Table>;

const READERS: Record<Format, () => Promise<Reader>> = {
  csv: async () => (await import("./csv/read-csv.js")).readCsv,
  xlsx: async () => (await import("./formats/xlsx/read-xlsx.js")).readXlsx,
  parquet: async () => (await import("./formats/typed/parquet/read-parquet.js")).readParquet,
  arrow: async () => (await import("./formats/typed/arrow/read-arrow.js")).readArrow,
  json: async () => (await import("./formats/json/read-json.js")).readJson,
  jsonl: async () => (await import("./formats/json/read-json.js")).readJson,
  arff: async () => (await import("./formats/arff/read-arff.js")).readArff,
  pickle: async () => (await import("./pickle/read-pickle.js")).readPickle,
};

const GZIP = "\x1f\x8b";

/** First bytes that settle the format, whatever the file is called. */
const SIGNATURES: readonly (readonly [start: string, format: Format])[] = [
  ["PK\x03\x04", "xlsx"],
  ["PAR1\x15", "parquet"],
  ["ARROW1\0", "arrow"],
  ["\xff\xff\xff\xff", "arrow"],
  ...["\x02", "\x03", "\x04", "\x05"].map((protocol) => [`\x80${protocol}`, "pickle"] as const),
];

const UNSUPPORTED: readonly (readonly [start: string, what: string])[] = [
  ["\xd0\xcf\x11\xe0", "an old .xls workbook, or a workbook with a password"],
  ["SQLite format 3", "an SQLite database"],
  ["%PDF-", "a PDF document"],
  ["\xfd7zXZ", "compressed with xz"],
  ["\x28\xb5\x2f\xfd", "compressed with Zstandard"],
  ["BZh91AY", "compressed with bzip2"],
];

const EXTENSIONS: readonly (readonly [RegExp, Format])[] = [
  [/\.xls[xm]$/i, "xlsx"],
  [/\.(parquet|pq)$/i, "parquet"],
  [/\.(arrows?|feather|ipc)$/i, "arrow"],
  [/\.(jsonl|ndjson)$/i, "jsonl"],
  [/\.json$/i, "json"],
  [/\.arff$/i, "arff"],
  [/\.(pkl|pickle)$/i, "pickle"],
];

/** How the formats that are text begin. JSON's reader tells JSON Lines apart. */
const OPENINGS: readonly (readonly [RegExp, Format])[] = [
  [/^\s*(\[\s*([[{]|\]\s*$)|\{\s*["}])/, "json"],
  [/^\s*(%[^\r\n]*[\r\n]\s*)*@relation\s/i, "arff"],
  [/^\([dl]p\d+\r?\n/, "pickle"],
];

export async function readSource(
  packed: Source,
  given: ReadOptions,
  inflate?: Inflate,
): Promise<Table> {
  checkOptions("readTable", READ_RULES, given);
  // A model copies its schema each time that it is asked for it.
  const options = given.like ? { ...given, like: { schema: given.like.schema } } : given;
  let [source, head] = await withHead(packed);
  if (startsWith(head, GZIP)) {
    const { gunzipped } = await import("./gzip.js");
    [source, head] = await withHead(await gunzipped(source, head, inflate));
  }
  if (head.length === 0) throw invalidFile("The file is empty.");
  const read = await READERS[options.format ?? formatOf(source.name, head)]();
  return read(source, options);
}

function startsWith(bytes: Uint8Array, start: string): boolean {
  return [...start].every((character, i) => bytes[i] === character.charCodeAt(0));
}

function formatOf(name: string, head: Uint8Array): Format {
  const unsupported = UNSUPPORTED.find(([start]) => startsWith(head, start));
  if (unsupported) {
    throw new SepalError(
      "unsupported",
      `The file is ${unsupported[1]}, which cannot be read. Save it as CSV, xlsx or Parquet.`,
    );
  }
  const text = new TextDecoder().decode(head);
  if (/^\s*<(!doctype html|html|\?xml)/i.test(text)) {
    throw new SepalError(
      "unsupported",
      "The file is a web page or XML, not a table. If it was downloaded, get the raw file.",
    );
  }
  const match =
    SIGNATURES.find(([start]) => startsWith(head, start)) ??
    EXTENSIONS.find(([extension]) => extension.test(name)) ??
    OPENINGS.find(([opening]) => opening.test(text));
  return match?.[1] ?? "csv";
}
