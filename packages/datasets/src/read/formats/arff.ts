import { type ColumnKind, checkTableSize, message, show, showList } from "@sepal/linalg";
import type { Table } from "../../table/table.js";
import type { ColumnReader } from "../cells/column-reader.js";
import { declaredKinds, TableReader } from "../cells/table-reader.js";
import type { ReadOptions } from "../read-options.js";
import { invalidFile, type Source } from "../source.js";
import { textOf } from "../text.js";

interface Attribute {
  readonly name: string;
  readonly kind: ColumnKind;
  /** What a nominal attribute may hold. */
  readonly allowed?: ReadonlySet<string>;
  /** What a sparse row holds where it is silent. */
  readonly zero: string | null;
  /** The order of day and month in a date attribute's pattern. */
  readonly dateOrder?: "dmy" | "mdy";
}

const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/.source;
const ATTRIBUTE = new RegExp(`^@attribute\\s+(${QUOTED}|[^\\s{]+)\\s*(.*)$`, "i");
/** A comment, a comma or tab, or a run of anything else with its quoted parts. */
const TOKEN = new RegExp(`%.*|[,\\t]|(?:${QUOTED}|[^,\\t%])+`, "g");
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Weka's format, dense or sparse. Each column has the kind that its attribute declares. */
export async function readArff(source: Source, given: ReadOptions): Promise<Table> {
  const skipped = new Set(given.skipLines);
  const lines = (await textOf(source, given.encoding))
    .split(/\r\n?|\n/)
    .map((line, i) => (skipped.has(i + 1) || /^\s*%/.test(line) ? "" : line.trim()));
  const dataAt = lines.findIndex((line) => /^@data\b/i.test(line));
  if (dataAt < 0) throw invalidFile("The file is cut short or not ARFF: it has no @data line.");
  const attributes = lines
    .slice(0, dataAt)
    .flatMap((line, i) =>
      line === "" || /^@relation\b/i.test(line) ? [] : attributeOf(line, i + 1),
    );
  const rowCount = lines.slice(dataAt + 1).filter(Boolean).length;
  checkTableSize(rowCount, attributes.length, "The file");

  const kindOf = declaredKinds(given);
  const options: ReadOptions = {
    missing: given.missing,
    usualMissing: false,
    decimal: ".",
    dateOrder: given.dateOrder ?? attributes.find(({ dateOrder }) => dateOrder)?.dateOrder,
    kinds: Object.fromEntries(attributes.map(({ name, kind }) => [name, kindOf(name) ?? kind])),
  };
  const names = attributes.map(({ name }) => name);
  const table = new TableReader(names, {
    options,
    place: "line",
    warnings: [],
    expectedRows: rowCount,
  });
  for (let i = dataAt + 1; i < lines.length; i++) {
    if (lines[i] !== "") addRow(lines[i], i + 1, attributes, table.columns);
  }
  return table.finish(rowCount);
}

function attributeOf(text: string, line: number): Attribute {
  const [, rawName, type] = ATTRIBUTE.exec(text) ?? [];
  if (rawName !== undefined) {
    const name = unquote(rawName);
    if (/^(?:numeric|real|integer)\b/i.test(type)) return { name, kind: "number", zero: "0" };
    if (/^string\b/i.test(type)) return { name, kind: "string", zero: null };
    if (/^date\b/i.test(type)) {
      const pattern = type.slice("date".length);
      const dateOrder = /d.M+.y/.test(pattern) ? "dmy" : /M.d+.y/.test(pattern) ? "mdy" : undefined;
      return { name, kind: "date", zero: null, dateOrder };
    }
    const list = /^\{(.*)\}/.exec(type)?.[1];
    if (list !== undefined) {
      const values = split(list).map(unquote);
      const kind = values.every((value) => /^(?:true|false)$/i.test(value)) ? "boolean" : "string";
      return { name, kind, allowed: new Set(values), zero: values[0] };
    }
  }
  throw invalidFile(
    `There is ${show(text)} in line ${line}, where an @attribute that is numeric, string, date or a {list} is expected.`,
  );
}

function addRow(
  text: string,
  line: number,
  attributes: readonly Attribute[],
  columns: readonly ColumnReader[],
): void {
  const cells = text[0] === "{" ? sparseCells(text, line, attributes) : split(text).map(cellOf);
  if (cells.length !== attributes.length) {
    throw invalidFile(
      message`There are ${cells.length} values in line ${line}, but ${attributes.length} attributes. ${{ option: "skipLines", value: line }} to leave it out.`,
    );
  }
  for (let j = 0; j < cells.length; j++) {
    const cell = cells[j];
    const { name, allowed } = attributes[j];
    if (cell && allowed && !allowed.has(cell)) {
      throw invalidFile(
        `Column ${show(name)} has ${show(cell)} in line ${line}, but its attribute lists only ${showList([...allowed])}. Correct one or the other.`,
      );
    }
    columns[j].add(cell, line);
  }
}

function sparseCells(
  text: string,
  line: number,
  attributes: readonly Attribute[],
): (string | null)[] {
  const cells = attributes.map(({ zero }) => zero);
  for (const entry of split(/^\{(.*)\}/.exec(text)?.[1] ?? text).filter(Boolean)) {
    const [, index, value] = /^(\d+)\s+(.+)$/.exec(entry) ?? [];
    if (!(Number(index) < cells.length)) {
      throw invalidFile(
        `There is ${show(entry)} in line ${line}, where a column number below ${cells.length} and a value are expected.`,
      );
    }
    cells[Number(index)] = cellOf(value);
  }
  return cells;
}

/** The values of a line, still in their quotes. Tabs separate them in a line that has no commas. */
function split(text: string): string[] {
  if (!/['"%\t]/.test(text)) return text.split(",").map((value) => value.trim());
  const tokens: string[] = text.match(TOKEN) ?? [];
  const separator = tokens.includes(",") ? "," : "\t";
  const values = [""];
  for (const token of tokens) {
    if (token === separator) values.push("");
    else if (token[0] !== "%") values[values.length - 1] += token;
  }
  return values.map((value) => value.trim());
}

function cellOf(value: string): string | null {
  return value === "?" ? null : unquote(value);
}

function unquote(value: string): string {
  const [quote] = value;
  if ((quote !== "'" && quote !== '"') || value.length < 2 || !value.endsWith(quote)) return value;
  return value.slice(1, -1).replace(/\\(.)/g, (_, escaped) => ESCAPES[escaped] ?? escaped);
}
