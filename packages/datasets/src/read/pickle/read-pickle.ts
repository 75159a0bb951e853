import { checkLimit, SepalError } from "@sepal/linalg";
import type { Table } from "../../table/table.js";
import { readValue } from "../formats/records.js";
import type { ReadOptions } from "../read-options.js";
import { bytesOf, decoding, type Source } from "../source.js";
import { unpickle } from "./unpickle.js";

/** Rows may be repeated by reference up to this many values, however small the file. */
const FREE_VALUES = 1_000_000;
/** A table's values lie no deeper than this: a wrapper, its rows, their cells. */
const TABLE_DEPTH = 3;

export async function readPickle(source: Source, options: ReadOptions): Promise<Table> {
  const bytes = await bytesOf(source);
  const value = await decoding("a pickle", () => unpickle(bytes, options.encoding));
  checkExpansion(value, Math.max(FREE_VALUES, bytes.length));
  return readValue(value, { options, place: "record", warnings: [] });
}

/** Two bytes of a pickle can repeat anything that came before, so a small file can be a vast table. */
function checkExpansion(root: unknown, mostValues: number): void {
  let values = 0;
  let characters = 0;
  const visit = (value: unknown, depth: number): void => {
    if (++values > mostValues) {
      throw new SepalError(
        "limit-exceeded",
        `The pickle repeats its own parts to make over ${mostValues.toLocaleString("en-US")} values, which is the limit for its size.`,
      );
    }
    if (typeof value === "string") characters += value.length;
    if (depth === TABLE_DEPTH || !(value instanceof Map || Array.isArray(value))) return;
    for (const item of value.values()) visit(item, depth + 1);
  };
  visit(root, 0);
  checkLimit("unpackedBytes", characters, "The file");
}
