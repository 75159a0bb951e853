import { checkLimit } from "@sepal/linalg";
import { Date as DateType } from "apache-arrow/fb/date";
import { DateUnit } from "apache-arrow/fb/date-unit";
import { Decimal } from "apache-arrow/fb/decimal";
import { Duration } from "apache-arrow/fb/duration";
import { Endianness } from "apache-arrow/fb/endianness";
import type { Field as StoredField } from "apache-arrow/fb/field";
import { FixedSizeBinary } from "apache-arrow/fb/fixed-size-binary";
import { FloatingPoint } from "apache-arrow/fb/floating-point";
import { Int } from "apache-arrow/fb/int";
import { Interval } from "apache-arrow/fb/interval";
import { IntervalUnit } from "apache-arrow/fb/interval-unit";
import { MetadataVersion } from "apache-arrow/fb/metadata-version";
import type { Schema as StoredSchema } from "apache-arrow/fb/schema";
import { Time } from "apache-arrow/fb/time";
import { Timestamp } from "apache-arrow/fb/timestamp";
import { Type as TypeId } from "apache-arrow/fb/type";
import { Union } from "apache-arrow/fb/union";
import { BINARY, DAYS, HALF_FLOAT, type Meaning, periodOf, TEXT } from "../meaning.js";
import type { Storage } from "../value-decoder.js";
import { listOf, required } from "./checked-buffer.js";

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
  readonly dictionary?: { readonly id: bigint; readonly indices: Storage };
}

export interface Schema {
  readonly fields: readonly Field[];
  readonly metadata: ReadonlyMap<string | null, string>;
}

const NUMBER: Meaning = { is: "number" };
const ANY_BYTES: Storage = { type: "bytes", bits: 0 };
const INT32: Storage = { type: "signed", bits: 32 };

export function schemaOf(schema: StoredSchema, version: MetadataVersion): Schema {
  if (schema.endianness() !== Endianness.Little) throw new Error("its numbers are big-endian");
  let count = 0;
  const fieldOf = (field: StoredField, depth: number): Field => {
    checkLimit("nesting", depth, "The file");
    checkLimit("columns", ++count, "The file");
    const name = field.name() ?? "";
    const type = typeOf(field, version);
    const encoding = field.dictionary() ?? undefined;
    const indices = encoding?.indexType();
    const children = listOf(field.childrenLength(), (i) => field.children(i));
    const metadata = metadataOf(field);
    const isPeriod = metadata.get("ARROW:extension:name") === "pandas.period";
    const period = (): Meaning =>
      periodOf(JSON.parse(metadata.get("ARROW:extension:metadata") ?? "").freq, name);
    return {
      ...type,
      name,
      meaning: isPeriod && type.storage.type === "signed" ? period : type.meaning,
      children: children.map((child) => fieldOf(child, depth + 1)),
      dictionary: encoding && { id: encoding.id(), indices: indices ? integers(indices) : INT32 },
    };
  };
  return {
    fields: listOf(schema.fieldsLength(), (i) => schema.fields(i)).map((field) =>
      fieldOf(field, 0),
    ),
    metadata: metadataOf(schema),
  };
}

function metadataOf(owner: StoredSchema | StoredField): Map<string | null, string> {
  const pairs = listOf(owner.customMetadataLength(), (i) => owner.customMetadata(i));
  return new Map(pairs.map((pair) => [pair.key(), pair.value() ?? ""]));
}

function oneOf(value: number, allowed: readonly number[]): number {
  if (!allowed.includes(value)) throw new Error("a column's type is malformed");
  return value;
}

function integers(type: Int): Storage {
  const bits = oneOf(type.bitWidth(), [8, 16, 32, 64]);
  return { type: type.isSigned() ? "signed" : "unsigned", bits };
}

function laidOut(layout: Layout, buffers: number, meaning = BINARY, storage = ANY_BYTES): Type {
  return { layout, buffers, storage, meaning: () => meaning };
}

function fixed(meaning: Meaning, bits: number, type: Storage["type"] = "signed"): Type {
  return laidOut("fixed", 2, meaning, { type, bits });
}

/** The units are seconds, milliseconds, microseconds and nanoseconds. */
function ticksIn(type: Time | Timestamp | Duration): number {
  return 1000 ** oneOf(type.unit(), [0, 1, 2, 3]);
}

function typeOf(field: StoredField, version: MetadataVersion): Type {
  const as = <Details>(kind: new () => Details): Details => required(field.type(new kind()));
  const name = TypeId[field.typeType()] as keyof typeof TypeId | undefined;
  const textOrBinary = name?.includes("Utf8") ? TEXT : BINARY;
  switch (name) {
    case "Null":
      return laidOut("none", 0, NUMBER);
    case "Int":
      return laidOut("fixed", 2, NUMBER, integers(as(Int)));
    case "FloatingPoint": {
      const bits = 16 << oneOf(as(FloatingPoint).precision(), [0, 1, 2]);
      return fixed(bits === 16 ? HALF_FLOAT : NUMBER, bits, "floating");
    }
    case "Bool":
      return fixed({ is: "boolean" }, 1, "unsigned");
    case "Decimal": {
      const bits = oneOf(as(Decimal).bitWidth(), [32, 64, 128, 256]);
      return fixed({ is: "decimal", scale: as(Decimal).scale() }, bits);
    }
    case "Date":
      return as(DateType).unit() === DateUnit.DAY
        ? fixed(DAYS, 32)
        : fixed({ is: "instant", ticksPerSecond: 1000 }, 64);
    case "Time": {
      const ticksPerSecond = ticksIn(as(Time));
      return fixed({ is: "duration", ticksPerSecond }, ticksPerSecond > 1000 ? 64 : 32);
    }
    case "Timestamp":
      return fixed({ is: "instant", ticksPerSecond: ticksIn(as(Timestamp)) }, 64);
    case "Duration":
      return fixed({ is: "duration", ticksPerSecond: ticksIn(as(Duration)) }, 64);
    case "Interval":
      // Only a count of months is one number. The others also count days and time.
      return as(Interval).unit() === IntervalUnit.YEAR_MONTH
        ? fixed(NUMBER, 32)
        : laidOut("nested", 2);
    case "FixedSizeBinary":
      return fixed(BINARY, 8 * Math.max(1, as(FixedSizeBinary).byteWidth()), "bytes");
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
    case "Struct_":
    case "FixedSizeList":
      return laidOut("nested", 1);
    case "List":
    case "LargeList":
    case "Map":
      return laidOut("nested", 2);
    case "ListView":
    case "LargeListView":
      return laidOut("nested", 3);
    case "Union": {
      // A dense one also has offsets, and in older files any has a buffer of validity.
      const offsets = oneOf(as(Union).mode(), [0, 1]);
      return laidOut("nested", 1 + offsets + Number(version < MetadataVersion.V5));
    }
    default:
      throw new Error(`a column has the unknown type ${field.typeType()}`);
  }
}
