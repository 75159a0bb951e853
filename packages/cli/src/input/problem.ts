import { Table } from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import { audit } from "@sepal/eval";
import { columnFromCells, SepalError } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { encodeLabels } from "@sepal/models/internal";
import type { ProblemFlags } from "../flags/flags.js";
import { readOptionsOf } from "../flags/read-flags.js";
import { withFlags } from "../flags/spelling.js";
import type { Preset } from "../preset.js";
import { nameOf, openSource } from "./source.js";
import { type Problem, toProblem } from "./to-problem.js";

/** Rows and their labels. */
export interface Labelled {
  readonly X: Table;
  readonly y: readonly Label[];
}

/** What `train` and `compare` both say of their input. */
export interface DataSummary {
  readonly data: string;
  readonly rows: number;
  readonly target: string;
  readonly classes: readonly Label[];
  readonly features: readonly string[];
  readonly leftOut: Problem["leftOut"];
  readonly seed: number;
  /** What was inferred, chosen or left out. */
  readonly notes: string[];
  /** Reasons to doubt the scores. */
  readonly warnings: string[];
}

export interface LoadedProblem extends Labelled {
  /** For each row, its index among the file's rows of data. */
  readonly rows: readonly number[];
  readonly summary: DataSummary;
}

export function takeRows({ X, y }: Labelled, rows: ArrayLike<number>): Labelled {
  return { X: X.take(rows), y: Array.from(rows, (row) => y[row]) };
}

async function readData(flags: ProblemFlags, preset: Preset): Promise<Table> {
  const options = readOptionsOf(flags);
  if (flags.data === undefined && preset.table) {
    if (Object.keys(options).length === 0) return preset.table.load();
    throw new SepalError("invalid-option", "The flags for reading a file need --data.");
  }
  // As text, whatever a dropped column holds can be read.
  const dropped = Object.fromEntries((flags.drop ?? []).map((name) => [name, "string" as const]));
  const kinds = { ...dropped, ...options.kinds };
  return readTable(await openSource(flags.data), { ...options, kinds });
}

/** What `audit` finds in the rows and columns that are used, with rows counted from 1. */
function auditWarnings(table: Table, { target, rows, y, leftOut }: Problem): string[] {
  const used = table.drop(target, ...leftOut.dropped, ...leftOut.empty);
  const { columns } = rows.length < table.rowCount ? used.take(rows) : used;
  const labels = columnFromCells(target, y.length, (row) => y[row]);
  const inFile = (indices: string): string => indices.replace(/\d+/g, (at) => `${rows[+at] + 1}`);
  return audit({ rowCount: y.length, columns: [...columns, labels] }, { target })
    .filter(({ kind }) => kind !== "id-column")
    .map(({ message }) =>
      message.replace(
        /([Rr]ow) ind(ex|ices) (\d+(?:, \d+)*)/g,
        (_, row, ending, indices) => `${row}${ending === "ex" ? "" : "s"} ${inFile(indices)}`,
      ),
    );
}

/** The features and labels that the flags ask for, with all that the user should know of them. */
export async function loadProblem(flags: ProblemFlags, preset: Preset): Promise<LoadedProblem> {
  const table = await readData(flags, preset);
  const problem = toProblem(table, flags);
  const { target, y, leftOut } = problem;
  const X = new Table(problem.X);
  const summary = {
    data: (flags.data === undefined && preset.table?.name) || nameOf(flags.data),
    rows: y.length,
    target,
    classes: encodeLabels(y).classes,
    features: X.columnNames,
    leftOut,
    seed: flags.seed,
    notes: flags.data === undefined ? [] : [...table.warningParts.map(withFlags), ...problem.notes],
    warnings: flags.data === undefined ? [] : auditWarnings(table, problem),
  };
  return { X, y, rows: problem.rows, summary };
}
