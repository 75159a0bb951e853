import { checkTableSize, message, show } from "@sepal/linalg";
import type { Table } from "../../../table/table.js";
import type { Context } from "../../cells/context.js";
import { declaredKinds } from "../../cells/expectations.js";
import { TableReader } from "../../cells/table-reader.js";
import type { ReadOptions } from "../../read-options.js";
import { invalidFile, type Source } from "../../source.js";
import { textOf } from "../../text.js";
import { type Attribute, attributeOf } from "./attribute.js";
import { fieldsOf, inBraces, tokensOf, unquote, wordsOf } from "./values.js";

/** Where a row is: its line in the file, from 1, and its index among the rows. */
interface Place {
  readonly line: number;
  readonly row: number;
}

interface ArffRow {
  readonly cells: readonly (string | null)[];
  readonly isWeighted?: boolean;
}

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
    ...given,
    // Only ? is missing here, but a model would remember that for files of other formats.
    ...(attributes.some(({ allowsMarkers }) => allowsMarkers) && { usualMissing: false }),
    decimal: ".",
    kinds: Object.fromEntries(attributes.map(({ name, kind }) => [name, kindOf(name) ?? kind])),
  };
  const context: Context = { options, place: "line", warnings: [], expectedRows: rowCount };
  const table = new TableReader(
    attributes.map(({ name }) => name),
    context,
  );
  let weightedLine: number | undefined;
  for (let line = dataAt + 2, row = 0; line <= lines.length; line++) {
    if (lines[line - 1] === "") continue;
    const place = { line, row: row++ };
    const { cells, isWeighted } = rowOf(lines[line - 1], attributes, place);
    if (isWeighted) weightedLine ??= line;
    for (let j = 0; j < cells.length; j++) {
      if (table.columns[j].isIgnored) continue;
      const text = cells[j];
      const cell = text && !given.missing?.includes(text) ? attributes[j].read(text) : null;
      if (cell === undefined) throw ruledOut(text, attributes[j], place);
      table.columns[j].add(cell, line);
    }
  }
  if (weightedLine)
    context.warnings.push(`The rows' weights, as in line ${weightedLine}, are left out.`);
  return table.finish(rowCount);
}

function ruledOut(value: unknown, { name, rule }: Attribute, { line, row }: Place): Error {
  return invalidFile(
    `Column ${show(name)} has ${show(value)} in line ${line}, but its attribute ${rule}. Correct one or the other.`,
    { rows: [row], columns: [name], value },
  );
}

function rowOf(text: string, attributes: readonly Attribute[], place: Place): ArffRow {
  const plain = /['"%{]/.test(text) ? undefined : text.split(",");
  if (plain?.length === attributes.length && plain.at(-1) !== "") {
    return { cells: plain.map((value) => cellOf(value.trim())) };
  }
  const all = tokensOf(text);
  const weightAt = all.lastIndexOf("{");
  const [weight, ...more] = wordsOf(inBraces(all.slice(weightAt)) ?? []);
  const isWeighted =
    weightAt > 0 && /^[\d.]/.test(weight) && more.length === 0 && /^[,\s}]/.test(all[weightAt - 1]);
  const tokens = isWeighted ? all.slice(0, weightAt) : all;
  const cells =
    tokens[0] === "{"
      ? sparseCells(tokens, attributes, place)
      : denseCells(tokens, attributes.length, place);
  return { cells, isWeighted };
}

function denseCells(
  tokens: readonly string[],
  width: number,
  { line, row }: Place,
): (string | null)[] {
  const fields = fieldsOf(tokens);
  const words = wordsOf(tokens);
  if (fields.length === width + 1 && fields[width] === "") fields.pop();
  const isComplete = fields.length === width && !fields.includes("");
  const values = words.length === width && !isComplete ? words : fields;
  if (values.length === width) return values.map(cellOf);
  throw invalidFile(
    message`There are ${fields.length > 1 ? fields.length : words.length} values in line ${line}, but ${width} attributes. ${{ option: "skipLines", value: line }} to leave it out.`,
    { rows: [row] },
  );
}

function sparseCells(
  tokens: readonly string[],
  attributes: readonly Attribute[],
  { line, row }: Place,
): (string | null)[] {
  const cells = attributes.map(({ zero }) => zero);
  const end = tokens.indexOf("}");
  const isClosed = end > 0 && wordsOf(tokens.slice(end + 1)).length === 0;
  if (!isClosed) {
    throw invalidFile(`The row in line ${line} opens with a brace, but does not end with one.`, {
      rows: [row],
    });
  }
  const inner = tokens.slice(1, end);
  const words = wordsOf(inner);
  const isPaired = words.length % 2 === 0 && words.every((word, i) => i % 2 || /^\d+$/.test(word));
  const entries = isPaired
    ? words.flatMap((word, i) => (i % 2 ? [] : `${word} ${words[i + 1]}`))
    : fieldsOf(inner).filter(Boolean);
  for (const entry of entries) {
    const [, index, value] = /^(\d+)\s+(.+)$/s.exec(entry) ?? [];
    if (!(Number(index) < cells.length)) {
      throw invalidFile(
        `There is ${show(entry)} in line ${line}, where a column number below ${cells.length} and a value are expected.`,
        { rows: [row], value: entry },
      );
    }
    cells[Number(index)] = cellOf(value);
  }
  return cells;
}

function cellOf(value: string): string | null {
  return value === "?" ? null : unquote(value);
}
