import { message, printable } from "@sepal/linalg";
import type { Table } from "../../table/table.js";
import type { Context } from "../cells/context.js";
import type { ReadOptions } from "../read-options.js";
import { invalidFile, type Source } from "../source.js";
import { textOf } from "../text.js";
import { readRecords, readValue } from "./records.js";

/** Values that JSON.parse would round or refuse: long integers, and Python's NaN and Infinity. */
const FRAGILE = /[:,[]\s*(?:-?\d{16}|NaN|-?Infinity)/;
const STRING_OR_FRAGILE =
  /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\w.+-])(-?\d{16,}(?![\d.eE])|NaN|-?Infinity)/g;

/**
 * An object lists keys such as "2019" first and in order of size, whatever the file's order. A space
 * in front prevents that, and is trimmed like any other when the key becomes a name or a cell.
 */
const NUMBER_KEY = /([{,]\s*")(?= *\d+"\s*:)/g;

/** A whole record on the first line, and the start of another below it. */
const RECORD_A_LINE = /^\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{/;

/** Reads JSON or JSON Lines, whichever the text is: people save each under the other's name. */
export async function readJson(source: Source, options: ReadOptions): Promise<Table> {
  const text = await textOf(source, options.encoding);
  const isNamedLines = options.format === "jsonl" || /\.(?:jsonl|ndjson)$/i.test(source.name);
  if (isNamedLines ? !/^\s*\[/.test(text) : RECORD_A_LINE.test(text))
    return readLines(text, options);
  return readValue(parse(text), { options, place: "record", warnings: [], countsTime: true });
}

function readLines(text: string, options: ReadOptions): Promise<Table> {
  const context: Context = { options, place: "line", warnings: [], countsTime: true };
  const skipped = new Set(options.skipLines);
  const records: unknown[] = [];
  const lines: number[] = [];
  for (const [i, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === "" || skipped.has(i + 1)) continue;
    records.push(parse(line, i + 1, records.length));
    lines.push(i + 1);
  }
  if (records.length === 0) throw invalidFile("The file is empty: it has no records.");
  return readRecords(records, context, { lines });
}

/** `line` and `row` are given where the text is one line of a file. */
function parse(text: string, line?: number, row?: number): unknown {
  const ordered = text.replace(NUMBER_KEY, "$1 ");
  const safe = FRAGILE.test(text)
    ? ordered.replace(STRING_OR_FRAGILE, (token, fragile) => (fragile ? `"${fragile}"` : token))
    : ordered;
  try {
    return JSON.parse(safe);
  } catch (error) {
    const reason = (error as SyntaxError).message;
    const position = /position (\d+)/.exec(reason)?.[1];
    const at = line ?? (position && safe.slice(0, Number(position)).split("\n").length);
    const remedy = line ? message` ${{ option: "skipLines", value: line }} to leave it out.` : "";
    throw invalidFile(
      message`The file is not valid JSON${at ? ` in line ${at}` : ""}: ${printable(reason)}.${remedy}`,
      { cause: error, ...(row !== undefined && { rows: [row] }) },
    );
  }
}
