import { DAY } from "@sepal/linalg/cells";
import type { SchemaElement } from "hyparquet";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import type { Field } from "../arrow/schema.js";
import { BINARY, DAYS, HALF_FLOAT, type Meaning, TEXT } from "../meaning.js";
import type { Storage } from "../value-decoder.js";

const TICKS_PER_SECOND: Record<string, number> = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };
/** The Julian day of 1 January 1970. */
const EPOCH_DAY = 2_440_588;

const strictDecoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true });

/** Hive and Impala write text as plain bytes. */
function textIfValid(bytes: Uint8Array): unknown {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return bytes.slice(0, 0);
  }
}

/** Spark and Impala write nanoseconds since midnight, and then a Julian day. */
function dateOfInt96({ buffer, byteOffset }: Uint8Array): Date {
  const view = new DataView(buffer, byteOffset);
  const milliseconds = Math.floor(Number(view.getBigInt64(0, true)) / 1e6);
  return new Date((view.getInt32(8, true) - EPOCH_DAY) * DAY + milliseconds);
}

export function storageOf({
  type,
  type_length: length = 0,
  logical_type: logical,
  converted_type: converted,
}: SchemaElement): Storage {
  const isUnsigned =
    logical?.type === "INTEGER" ? !logical.isSigned : converted?.startsWith("UINT");
  if (type === "BOOLEAN") return { type: "unsigned", bits: 1 };
  if (type === "FLOAT" || type === "DOUBLE")
    return { type: "floating", bits: type === "FLOAT" ? 32 : 64 };
  if (type === "INT32" || type === "INT64")
    return { type: isUnsigned ? "unsigned" : "signed", bits: type === "INT32" ? 32 : 64 };
  if (type === "BYTE_ARRAY") return { type: "bytes", bits: 0 };
  if (type === "INT96") return { type: "bytes", bits: 96 };
  if (type && Number.isInteger(length) && length > 0) return { type: "bytes", bits: 8 * length };
  throw new Error("a column's type is malformed");
}

/** `noted` are the columns as Arrow's writers describe them, since Parquet has no durations or periods. */
export function meaningOf(
  element: SchemaElement,
  noted: ReadonlyMap<string, Field> | undefined,
): Meaning {
  const { type, logical_type: logical, converted_type: converted = "" } = element;
  const [annotation, unit] = logical?.type
    ? [logical.type, "unit" in logical ? logical.unit : ""]
    : converted.split("_");
  if (type === "BOOLEAN") return { is: "boolean" };
  if (type === "FLOAT" || type === "DOUBLE") return { is: "number" };
  if (annotation === "DECIMAL") {
    return {
      is: "decimal",
      scale: logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0),
    };
  }
  if (type === "INT32" || type === "INT64") {
    const ticksPerSecond = TICKS_PER_SECOND[unit];
    if (annotation === "TIMESTAMP") return { is: "instant", ticksPerSecond };
    if (annotation === "TIME") return { is: "duration", ticksPerSecond };
    if (annotation === "DATE") return DAYS;
    const meaning = type === "INT64" ? noted?.get(element.name)?.meaning() : undefined;
    return meaning?.is === "duration" || meaning?.is === "period" ? meaning : { is: "number" };
  }
  if (type === "INT96") return { is: "bytes", cellOf: dateOfInt96 };
  if (["STRING", "UTF8", "ENUM"].includes(annotation)) return TEXT;
  if (annotation === "FLOAT16") return HALF_FLOAT;
  if (annotation === "UUID") return { is: "bytes", cellOf: DEFAULT_PARSERS.uuidFromBytes };
  if (annotation === "JSON") return { is: "bytes", cellOf: DEFAULT_PARSERS.jsonFromBytes };
  return annotation || noted ? BINARY : { is: "bytes", cellOf: textIfValid };
}
