import { checkLimit, SepalError } from "@sepal/linalg";
import type { Table } from "../../table/table.js";
import type { Context } from "../cells/context.js";
import { readText } from "../cells/read-cell.js";
import type { Body } from "../grid/body.js";
import { isSampled, readGrid, SAMPLE_ROWS } from "../grid/read-grid.js";
import { CellRow, isComment, type Row, usualLength } from "../grid/row.js";
import type { ReadOptions } from "../read-options.js";
import type { Source } from "../source.js";
import { textChunks } from "../text.js";
import { RegularRows } from "./regular-rows.js";
import { hasRowNames } from "./row-names.js";
import { type Dialect, Tokenizer } from "./tokenizer.js";

/** In order of preference when they fit equally well: commas also occur inside numbers. */
const DELIMITERS = ["\t", ";", "|", ",", " "];
/** Excel's way to name the delimiter, on a line of its own. */
const SEP_LINE = /^"?sep=([^\r\n])"?[,;\t]*[\r\n]/i;
/** A first line of several cells, each in single quotes. */
const SINGLE_QUOTED = /^'[^'\r\n]*'(?:[,;\t|] ?'[^'\r\n]*')+[\r\n]/;
/** A sample of a very wide file stops at this many cells, once it has a few rows. */
const SAMPLE_CELLS = 20_000;
const FEWEST_SAMPLE_ROWS = 5;
const COMPARED_CELLS = 100;
/** Text is sampled in steps of this many characters, so that little is split and not needed. */
const SAMPLE_STEP = 4096;

/** Later lines may be shorter than the first ones, and so more. */
const SPARE_ROOM = 1.25;

interface Sample {
  readonly dialect: Dialect;
  readonly rows: Row[];
  /** What stopped the sample early, such as a quote out of place. */
  readonly error?: SepalError;
  readonly hasRowNames?: boolean;
}

export async function readCsv(source: Source, given: ReadOptions): Promise<Table> {
  let head = "";
  for await (const chunk of textChunks(source, given.encoding)) {
    head += chunk;
    if (head.length >= SAMPLE_STEP) break;
  }
  const named = SEP_LINE.exec(head)?.[1];
  const options = named ? { ...given, skipLines: [1, ...(given.skipLines ?? [])] } : given;
  const context: Context = { options, place: "line", warnings: [] };
  const quote = options.quote ?? (SINGLE_QUOTED.test(head) ? "'" : '"');
  const sampleWith = async (delimiter: string): Promise<Sample> => {
    const sample = await takeSample(source, { delimiter, quote }, context);
    if (!hasRowNames(sample.rows, head, delimiter, options)) return sample;
    const rows = sample.rows.with(0, new CellRow(["", ...sample.rows[0].texts()], 1));
    return { ...sample, rows, hasRowNames: true };
  };

  const known = options.delimiter ?? named;
  const samples: Sample[] = [];
  for (const delimiter of known ? [known] : DELIMITERS) {
    if (known || delimiter === "," || head.includes(delimiter))
      samples.push(await sampleWith(delimiter));
  }
  const best = known ? samples[0] : bestOf(samples);
  const { dialect, rows, error } = best;
  if (error) throw error;
  if (best.hasRowNames) {
    context.warnings.push(
      "The header is one cell short, so each row's first cell is taken as its name, as R does.",
    );
  }

  const scan = async (body: Body): Promise<void> => {
    const regular = new RegularRows(dialect, body);
    const tokenizer = new Tokenizer(dialect, (row) => body.add(row), regular);
    try {
      for await (const chunk of textChunks(source, options.encoding)) tokenizer.write(chunk);
      tokenizer.end();
    } finally {
      regular.release();
    }
  };
  const expectsCommas = dialect.delimiter === ";";
  const lines = head.split(/\r\n?|\n/).length - 1;
  const expectedRows = Math.ceil((SPARE_ROOM * lines * (source.size ?? 0)) / head.length) || 0;
  return readGrid(
    { sample: rows, expectedRows, scan, isSpent: source.isSpent },
    { ...context, expectsCommas },
  );
}

async function takeSample(source: Source, dialect: Dialect, context: Context): Promise<Sample> {
  const rows: Row[] = [];
  let cells = 0;
  const isFull = (): boolean =>
    rows.length >= SAMPLE_ROWS || (cells >= SAMPLE_CELLS && rows.length >= FEWEST_SAMPLE_ROWS);
  const tokenizer = new Tokenizer(dialect, (row) => {
    if (isFull() || !isSampled(row, context)) return;
    checkLimit("columns", row.length, `Line ${row.line}`);
    rows.push(new CellRow(row.texts(), row.line));
    cells += row.length;
  });
  try {
    for await (const chunk of textChunks(source, context.options.encoding)) {
      for (let at = 0; at < chunk.length; at += SAMPLE_STEP) {
        tokenizer.write(chunk.slice(at, at + SAMPLE_STEP));
        if (isFull()) return { dialect, rows };
      }
    }
    tokenizer.end();
    return { dialect, rows };
  } catch (error) {
    if (error instanceof SepalError) return { dialect, rows, error };
    throw error;
  }
}

/** The delimiter under which the most rows have the same number of cells. With none, one column. */
function bestOf(samples: readonly Sample[]): Sample {
  const scores = samples.map(score);
  const best = Math.max(...scores);
  if (best > 0) return samples[scores.indexOf(best)];
  return samples.find(({ dialect }) => dialect.delimiter === ",") as Sample;
}

function score({ dialect, rows: all }: Sample): number {
  const width = usualLength(all.filter(({ length }) => length > 1));
  const rows = all.filter((row) => !isComment(row, width));
  const fitting = rows.filter(({ length }) => length === width);
  if (fitting.length === 0) return 0;
  const cells = (fitting.at(-1) as Row).texts().slice(0, COMPARED_CELLS);
  const fitsFirst = fitting[0] === rows[0];
  if (dialect.delimiter === " ") {
    // Most text has spaces, so they count only between numbers, and from the first line on.
    const hasNumber = cells.some((cell) => readText(cell)?.kind === "number");
    const isAfterAnother = cells.some((cell) => /[;|\t]|,(?!\d)/.test(cell));
    return fitsFirst && hasNumber && !isAfterAnother ? fitting.length : 0;
  }
  const fitsLast = fitting.length > 1 && fitting.at(-1) === rows.at(-1);
  if (!fitsFirst && !fitsLast && fitting.length * 2 <= rows.length) return 0;
  // A delimiter at the end of some lines and not of others makes no difference.
  const [first] = fitting;
  const agrees = (row: Row): boolean =>
    row.length === width || (row.span > 1 && row.span === first.span);
  // Without a header, two may fit every row. The right one cuts out whole numbers and dates.
  return rows.filter(agrees).length + cells.filter(readText).length / (cells.length + 1);
}
