import type { Table } from "../../../table/table.js";
import type { Context } from "../../cells/context.js";
import { readColumns } from "../../cells/read-columns.js";
import type { ReadOptions } from "../../read-options.js";
import { bytesOf, CHUNK_BYTES, invalidFile, type Source, sourceOf } from "../../source.js";
import { LONGEST_TEXT, textOf } from "../../text.js";
import { readRecords, readValue } from "../records.js";
import { flatRecords } from "./flat-records.js";
import { parseJson } from "./parse-json.js";

/** A whole record on the first line, and the start of another below it. */
const RECORD_A_LINE = /^\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{/;
const LIST_OF_RECORDS = /^[ \t\r\n]*\[\s*\{/;

/** Reads JSON or JSON Lines, whichever the text is: people save each under the other's name. */
export async function readJson(source: Source, options: ReadOptions): Promise<Table> {
  const isNamedLines = options.format === "jsonl" || /\.(?:jsonl|ndjson)$/i.test(source.name);
  const contextOf = (text: string): Context => {
    const hasLines = isNamedLines ? !/^\s*\[/.test(text) : RECORD_A_LINE.test(text);
    return { options, place: hasLines ? "line" : "record", warnings: [], countsTime: true };
  };
  const head = await bytesOf(source, CHUNK_BYTES);
  const opening = new TextDecoder().decode(head);
  let context = contextOf(opening);
  let whole = source;
  const hasRecords =
    context.place === "line" ? !options.skipLines?.length : LIST_OF_RECORDS.test(opening);
  if (
    hasRecords &&
    head.length === CHUNK_BYTES &&
    !options.encoding &&
    (source.size ?? 0) <= LONGEST_TEXT
  ) {
    const bytes = await bytesOf(source);
    const table = bytes.length <= LONGEST_TEXT && flatRecords(bytes, context.place === "line");
    if (table) return readColumns(table, context);
    whole = sourceOf(bytes);
  }
  const text = await textOf(whole, options.encoding);
  context = contextOf(text);
  return context.place === "line" ? readLines(text, context) : readValue(parseJson(text), context);
}

function readLines(text: string, context: Context): Promise<Table> {
  const skipped = new Set(context.options.skipLines);
  const records: unknown[] = [];
  const lines: number[] = [];
  for (const [i, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === "" || skipped.has(i + 1)) continue;
    records.push(parseJson(line, i + 1, records.length));
    lines.push(i + 1);
  }
  if (records.length === 0) throw invalidFile("The file is empty: it has no records.");
  return readRecords(records, context, { lines });
}
