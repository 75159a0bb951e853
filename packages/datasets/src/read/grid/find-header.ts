import { message, show } from "@sepal/linalg";
import type { Context } from "../cells/context.js";
import { declaredKinds } from "../cells/expectations.js";
import { kindOfText } from "../cells/read-cell.js";
import type { ReadOptions } from "../read-options.js";
import { invalidFile } from "../source.js";
import { isComment, type Row, usualLength } from "./row.js";

/** A column with this share of numbers, dates or booleans is not expected to start with a word. */
const VALUE_SHARE = 0.9;
/** The rows below a possible header that are compared with it. */
const COMPARED_ROWS = 30;

export interface Layout {
  readonly header?: Row;
  /** A row of dashes under the header. */
  readonly rule?: Row;
  /** The sampled rows of data. */
  readonly body: readonly Row[];
}

/** How a row compares with the rows below it, counted in cells. */
interface Evidence {
  /** Words above a column of numbers, dates or booleans. */
  names: number;
  /** Numbers, dates and booleans. */
  values: number;
  words: number;
  /** Words that occur again in their column. */
  repeats: number;
}

/** Tells titles, the header and data apart in the first rows, none of which is empty. */
export function findHeader(sample: readonly Row[], context: Context): Layout {
  const { options, place, warnings } = context;
  if (typeof options.header === "number") {
    const at = sample.findIndex(({ line }) => line === options.header);
    if (at >= 0) return { header: sample[at], body: sample.slice(at + 1) };
    throw invalidFile(
      message`There are no names in ${place} ${options.header}. Set ${{ option: "header" }} to the ${place} that names the columns, counting from 1.`,
      { option: "header", value: options.header },
    );
  }
  const width = usualLength(sample.filter(({ length }) => length > 1)) || 1;
  const uncommented = sample.filter((row) => !isComment(row, width));
  if (uncommented.length === 0) throw invalidFile("The file is empty: it has no rows.");
  if (options.header === false) return { body: uncommented };

  const titles = options.header ? 0 : countTitles(uncommented, width, context);
  const [first, ...body] = uncommented.slice(titles);
  if (titles > 0) {
    const [title] = uncommented;
    const rest = titles > 1 ? ` and ${titles - 1} more` : "";
    warnings.push(
      `The table starts in ${place} ${first.line}. The title above it is left out: ${show(title.texts().find(Boolean))} in ${place} ${title.line}${rest}.`,
    );
  }
  if (options.header || isHeader(first, body, context)) {
    // Reports rule a line under the header, or put a dash for each column that has no unit.
    const isRuled = body[0]?.texts().every((text) => /^[-=–—]*$/.test(text)) && first.filled > 1;
    if (!isRuled) return { header: first, body };
    warnings.push(`There are only dashes in ${place} ${body[0].line}, so it is left out.`);
    return { header: first, body: body.slice(1), rule: body[0] };
  }
  warnings.push(
    message`The file seems to have no header, so its columns are named column1, column2 and so on. ${{ option: "header", value: first.line }} if that ${place} names them.`,
  );
  return { body: [first, ...body] };
}

/** Titles are rows at the top that are much narrower than the table, and cannot be its data. */
function countTitles(rows: readonly Row[], width: number, context: Context): number {
  const widest = Math.max(...rows.filter((row) => row.length >= width).map((row) => row.filled));
  const isNarrow = (row: Row): boolean =>
    row.filled < widest && (row.filled <= Math.max(1, widest / 2) || row.length < width);
  const count = rows.findIndex((row) => !isNarrow(row));
  if (count <= 0) return 0;
  const [next, ...below] = rows.slice(count);
  const { names, values, repeats } = weigh(next, below, context.options);
  const titles = rows.slice(0, count);
  if (names > values || isDeclared(next, context.options)) return count;
  const areLoneCells = titles.every(({ span }) => span === 1);
  if (!areLoneCells) return 0;
  // One word above two columns of text may as well be the header of one column with commas in it.
  const isSetApart = width > 2 || next.line > count + 1 || /\s/.test(titles[0].texts()[0]);
  if (isSetApart && ((values === 0 && repeats === 0) || isCounting(next, below))) return count;
  const areWords = titles.every((row) => kindOfText(row.texts()[0], context.options) === "string");
  const isPadded = titles[0].length >= width;
  const isUnlikeData = holdsValues([next, ...below], 0, context.options) || next.line > count + 1;
  if (areWords && isUnlikeData && (width > 2 || isPadded)) return count;
  if (isPadded) return 0;
  const { place } = context;
  throw invalidFile(
    message`There is 1 cell in ${place} ${titles[0].line}, but there are ${width} in ${place} ${next.line}, which does not look like a header. ${{ option: "skipLines", value: titles[0].line }} if it is a title. Set ${{ option: "delimiter" }} to a character that the file lacks if it has one column.`,
  );
}

function isHeader(row: Row, below: readonly Row[], context: Context): boolean {
  const { options, place, warnings } = context;
  if (isDeclared(row, options)) return true;
  const { names, values, words, repeats } = weigh(row, below, options);
  if (below.length > 2) {
    const [first, second] = [row, below[0]].map((top) => weigh(top, below.slice(1), options));
    if (values === 0 && first.names > 1 && second.names > 0 && second.values === 0) {
      const [upper, lower] = [row.line, below[0].line];
      throw invalidFile(
        message`Neither ${place} ${upper} nor ${place} ${lower} looks like data. Set ${{ option: "header" }} to the one that names the columns. ${{ option: "skipLines", value: lower }} if that holds units or notes.`,
      );
    }
  }
  if ((names > 0 && names >= values) || isCounting(row, below)) return true;
  if (values > 0 ? names === 0 || repeats > 0 : repeats * 2 >= words) return false;
  // The caller expects names, and has none of these: a lone row is then a row to predict.
  const expected = Object.keys(options.kinds ?? {});
  const isByPosition = expected.every((name) => /^column\d+$/.test(name));
  if (expected.length > 0 && (below.length === 0 || isByPosition)) return false;
  if (values > 0 || repeats > 0 || row.filled * 2 < (below[0]?.filled ?? 0)) {
    throw invalidFile(
      message`It is unclear whether ${place} ${row.line} names the columns or is data. ${{ option: "header", value: row.line }} if it names them. ${{ option: "header", value: false }} if it is data.`,
    );
  }
  if (below.length > 0) {
    warnings.push(
      message`The columns hold text, and ${place} ${row.line} is taken as their header. ${{ option: "header", value: false }} if it is data.`,
    );
  }
  return true;
}

function weigh(row: Row, below: readonly Row[], options: ReadOptions): Evidence {
  const evidence = { names: 0, values: 0, words: 0, repeats: 0 };
  for (const [j, text] of row.texts().entries()) {
    const kind = kindOfText(text, options);
    if (kind === undefined) continue;
    if (kind !== "string") {
      evidence.values++;
      continue;
    }
    evidence.words++;
    if (holdsValues(below, j, options, text)) evidence.names++;
    else if (below.some((other) => other.texts()[j] === text)) evidence.repeats++;
  }
  return evidence;
}

/** Whether a column is one of numbers, dates or booleans. A repeat of its name does not count. */
export function holdsValues(
  rows: readonly Row[],
  column: number,
  options: ReadOptions,
  name?: string,
): boolean {
  const cells = rows.slice(0, COMPARED_ROWS).map((row) => row.texts()[column] ?? "");
  const kinds = cells.flatMap((text) => (text === name ? [] : (kindOfText(text, options) ?? [])));
  const values = kinds.filter((kind) => kind !== "string").length;
  const repeats = cells.filter((text) => text === name).length;
  return values > repeats && values >= VALUE_SHARE * kinds.length;
}

/** Whether the `kinds` option names most of the row's cells. */
function isDeclared(row: Row, options: ReadOptions): boolean {
  const names = row.texts().filter(declaredKinds(options));
  const isEveryName = names.length === Object.keys(options.kinds ?? {}).length && names.length > 1;
  return names.length * 2 > row.filled || isEveryName;
}

/** Names that count up: years, or the 0, 1, 2 that pandas gives to columns without names. */
function isCounting(row: Row, below: readonly Row[]): boolean {
  const texts = row.texts();
  const positions = [...texts.keys()].filter((j) => /^-?[\d.,]+$/.test(texts[j]));
  const first = Number(texts[positions[0]]);
  if (positions.length < 2 || positions.some((j, i) => texts[j] !== String(first + i)))
    return false;
  if (first >= 1900 && first <= 2100) return below.length > 0;
  const hasFractions = below.some((other) => positions.some((j) => /[.,]/.test(other.texts()[j])));
  return first === 0 && below.length > 0 && (hasFractions || positions.length > 4);
}
