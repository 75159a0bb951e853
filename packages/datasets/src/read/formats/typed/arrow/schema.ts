import { checkLimit } from "@sepal/linalg";
import { BINARY, DAYS, HALF_FLOAT, type Meaning, periodOf, TEXT } from "../meaning.js";
import type { Storage } from "../value-decoder.js";
import type { FlatTable } from "./flat-table.js";

/** How a type's values lie in its buffers. A first buffer marks those that are missing. */
export type Layout = "none" | "fixed" | "offsets" | "long offsets" | "views" | "runs" | "nested";

interface Type {
  readonly layout: Layout;
  /** How many buffers it has, besides those that views point into. */
  readonly buffers: number;
  readonly storage: Storage;
  /** Throws only when it is asked, so that a column that is not wanted does no harm. */
  meaning(): Meaning;
}

export interface Field extends Type {
  readonly name: string;
  readonly children: readonly Field[];
  /** Set where a batch holds only indices, and the type's values are in a dictionary. */
  readonly dictionary?: { readonly id: number; readonly indices: Storage };
}

export interface Schema {
  readonly fields: readonly Field[];
  readonly metadata: ReadonlyMap<string, string>;
}

/** In the order of their numbers in the format. */
// biome-ignore format: a list of names
const TYPE_NAMES = [
  "NONE", "Null", "Int", "FloatingPoint", "Binary", "Utf8", "Bool", "Decimal", "Date", "Time",
  "Timestamp", "Interval", "List", "Struct", "Union", "FixedSizeBinary", "FixedSizeList", "Map",
  "Duration", "LargeBinary", "LargeUtf8", "LargeList", "RunEndEncoded", "BinaryView", "Utf8View",
  "ListView", "LargeListView",
] as const;

const NUMBER: Meaning = { is: "number" };
const ANY_BYTES: Storage = { type: "bytes", bits: 0 };
const INT32: Storage = { type: "signed", bits: 32 };
/** Unions had a buffer of validity before this version of the format, which is called V5. */
const BARE_UNIONS = 4;

export function schemaOf(schema: FlatTable | undefined, version: number): Schema {
  if (!schema) throw new Error("it has no schema");
  if (schema.integer(0, 2) !== 0) throw new Error("its numbers are big-endian");
  let count = 0;
  const fieldOf = (field: FlatTable, depth: number): Field => {
    checkLimit("nesting", depth, "The file");
    checkLimit("columns", ++count, "The file");
    const name = field.text(0);
    const type = typeOf(field.integer(2, 1), field.table(3), version);
    const encoding = field.table(4);
    const indices = encoding?.table(1);
    const metadata = metadataOf(field.tables(6));
    const isPeriod = metadata.get("ARROW:extension:name") === "pandas.period";
    const period = (): Meaning =>
      periodOf(JSON.parse(metadata.get("ARROW:extension:metadata") ?? "").freq, name);
    return {
      ...type,
      name,
      meaning: isPeriod && type.storage.type === "signed" ? period : type.meaning,
      children: field.tables(5).map((child) => fieldOf(child, depth + 1)),
      dictionary: encoding && {
        id: encoding.integer(0, 8),
        indices: indices ? integers(indices) : INT32,
      },
    };
  };
  return {
    fields: schema.tables(1).map((field) => fieldOf(field, 0)),
    metadata: metadataOf(schema.tables(2)),
  };
}

function metadataOf(pairs: readonly FlatTable[]): Map<string, string> {
  return new Map(pairs.map((pair) => [pair.text(0), pair.text(1)]));
}

function oneOf(value: number, allowed: readonly number[]): number {
  if (!allowed.includes(value)) throw new Error("a column's type is malformed");
  return value;
}

function integers(type: FlatTable | undefined): Storage {
  const bits = oneOf(type?.integer(0, 4) ?? 0, [8, 16, 32, 64]);
  return { type: type?.integer(1, 1) ? "signed" : "unsigned", bits };
}

function typeOf(id: number, type: FlatTable | undefined, version: number): Type {
  const setting = (field: number, bytes: 2 | 4, absent = 0): number =>
    type?.integer(field, bytes, absent) ?? absent;
  const laidOut = (
    layout: Layout,
    buffers: number,
    meaning = BINARY,
    storage = ANY_BYTES,
  ): Type => ({
    layout,
    buffers,
    storage,
    meaning: () => meaning,
  });
  const fixed = (meaning: Meaning, bits: number, stored: Storage["type"] = "signed"): Type =>
    laidOut("fixed", 2, meaning, { type: stored, bits });
  const ticks = (usualUnit: number): number =>
    1000 ** oneOf(setting(0, 2, usualUnit), [0, 1, 2, 3]);
  const name = TYPE_NAMES[id];
  const textOrBinary = name?.includes("Utf8") ? TEXT : BINARY;
  switch (name) {
    case "Null":
      return laidOut("none", 0, NUMBER);
    case "Int":
      return laidOut("fixed", 2, NUMBER, integers(type));
    case "FloatingPoint": {
      const bits = 16 << oneOf(setting(0, 2), [0, 1, 2]);
      return fixed(bits === 16 ? HALF_FLOAT : NUMBER, bits, "floating");
    }
    case "Bool":
      return fixed({ is: "boolean" }, 1, "unsigned");
    case "Decimal":
      return fixed(
        { is: "decimal", scale: setting(1, 4) },
        oneOf(setting(2, 4, 128), [32, 64, 128, 256]),
      );
    case "Date":
      return setting(0, 2, 1) === 0
        ? fixed(DAYS, 32)
        : fixed({ is: "instant", ticksPerSecond: 1000 }, 64);
    case "Time":
      return fixed({ is: "duration", ticksPerSecond: ticks(1) }, ticks(1) > 1000 ? 64 : 32);
    case "Timestamp":
      return fixed({ is: "instant", ticksPerSecond: ticks(0) }, 64);
    case "Duration":
      return fixed({ is: "duration", ticksPerSecond: ticks(1) }, 64);
    case "Interval":
      // Only a count of months is one number. The others also count days and time.
      return setting(0, 2) === 0 ? fixed(NUMBER, 32) : laidOut("nested", 2);
    case "FixedSizeBinary":
      return fixed(BINARY, 8 * Math.max(1, setting(0, 4)), "bytes");
    case "Utf8":
    case "Binary":
      return laidOut("offsets", 3, textOrBinary);
    case "LargeUtf8":
    case "LargeBinary":
      return laidOut("long offsets", 3, textOrBinary);
    case "Utf8View":
    case "BinaryView":
      return laidOut("views", 2, textOrBinary);
    case "RunEndEncoded":
      return laidOut("runs", 0);
    case "Struct":
    case "FixedSizeList":
      return laidOut("nested", 1);
    case "List":
    case "LargeList":
    case "Map":
      return laidOut("nested", 2);
    case "ListView":
    case "LargeListView":
      return laidOut("nested", 3);
    case "Union":
      return laidOut("nested", 1 + oneOf(setting(0, 2), [0, 1]) + Number(version < BARE_UNIONS));
    default:
      throw new Error(`a column has the unknown type ${id}`);
  }
}
