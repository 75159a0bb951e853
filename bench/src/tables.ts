// The benchmark's data. Every contender reads the same bytes: float64 rows, and float64 targets.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadIris, makeClassification, type Table } from "@sepal/datasets";
import { loadEnron, readTable } from "@sepal/datasets/node";
import { accuracy, rmse } from "@sepal/eval";
import { Matrix, Random, selectRows } from "@sepal/linalg";
import type { TableRequest } from "./work.js";

export interface Rows {
  readonly X: Matrix;
  /** Classes are whole numbers. */
  readonly y: Int32Array | Float64Array;
}

interface Split {
  readonly train: Rows;
  readonly test: Rows;
}

const ENRON_FEATURES = ["exercised_stock_options", "total_stock_value", "bonus"];
const ENRON_OUTLIERS = ["TOTAL", "THE TRAVEL AGENCY IN THE PARK", "LOCKHART EUGENE E"];

/** The first `trainRows` rows of `order` train, and the rest test. */
function divide(X: Matrix, y: ArrayLike<number>, trainRows: number, order?: Int32Array): Split {
  const shuffled = order ?? new Random(0).permutation(X.rows);
  const part = (rows: Int32Array): Rows => ({
    X: new Matrix(rows.length, X.cols, selectRows(X, rows).data),
    y: Float64Array.from(rows, (row) => y[row]),
  });
  return { train: part(shuffled.subarray(0, trainRows)), test: part(shuffled.subarray(trainRows)) };
}

function generated(
  rows: number,
  features: number,
  change = (x: number): number => x,
  classes = 3,
): Split {
  const informative = Math.min(features >> 1, 20);
  const shape = { features, informative, classes, clustersPerClass: features > 4 ? 2 : 1 };
  const { X, y } = makeClassification({ rows: rows + Math.min(rows, 10_000), ...shape });
  return divide(new Matrix(X.rows, X.cols, X.data.map(change)), y, rows);
}

/** Friedman's first function of five columns, a gentle slope in five more, and noise. */
function numeric(rows: number, cols: number): Split {
  const random = new Random(0);
  const X = new Matrix(rows + Math.min(rows, 10_000), cols);
  X.data.set(X.data.map(() => random.uniform()));
  const y = Array.from({ length: X.rows }, (_, row) => {
    const [a, b, c, d, e, ...rest] = X.row(row);
    const slope = rest.slice(0, 5).reduce((sum, value) => sum + value);
    return (
      10 * Math.sin(Math.PI * a * b) +
      20 * (c - 0.5) ** 2 +
      10 * d +
      5 * e +
      slope +
      random.normal()
    );
  });
  return divide(X, y, rows);
}

/** One column in which every row's label differs from the next one's: a tree's worst case. */
function alternating(count: number): Split {
  const values = Float64Array.from({ length: count }, (_, row) => row);
  const rows = { X: new Matrix(count, 1, values), y: values.map((row) => row % 2) };
  return { train: rows, test: rows };
}

/** A table whose last column is the label. */
function bundled(table: Table, trainRows: number, change = (x: number): number => x): Split {
  const columns = table.columns.map(({ values }) => values);
  const labels = columns.pop() as Float64Array;
  const rows = Array.from(labels, (_, row) => columns.map((values) => change(values[row])));
  return divide(Matrix.from(rows), labels, trainRows);
}

/** The 129 rows and three features of the study's `top3` runs. */
async function enron(): Promise<Split> {
  const people = (await loadEnron()).table
    .sort("name")
    .toRecords()
    .filter(({ name }) => !ENRON_OUTLIERS.includes(name))
    .map((person) => ({
      cells: ENRON_FEATURES.map((feature) => Number(Reflect.get(person, feature)) || 0),
      label: Number(person.poi),
    }))
    .filter(({ cells }) => cells.some(Boolean));
  const X = Matrix.from(people.map(({ cells }) => cells));
  const order = Int32Array.from(people.keys());
  return divide(
    X,
    people.map(({ label }) => label),
    X.rows,
    order,
  );
}

const missingDraws = new Random(1);

const TABLES = {
  small: () => generated(150, 4),
  medium: () => generated(50_000, 20),
  "7,000×20": () => generated(7_000, 20),
  "38,000×27": () => generated(38_000, 27),
  "300,000×24": () => generated(300_000, 24, undefined, 2),
  binary: () => generated(7_000, 20, undefined, 2),
  "180 two-valued columns": () => generated(2_200, 180, (x) => Number(x > 0.7)),
  "30,000 alternating labels": () => alternating(30_000),
  "numeric medium": () => numeric(50_000, 20),
  "numeric tall": () => numeric(500_000, 20),
  "numeric wide": () => numeric(2_000, 500),
  wide: () => generated(2_000, 500),
  square: () => generated(512, 512),
  "few-valued": () => generated(50_000, 20, (x) => Math.max(-2, Math.min(2, Math.round(x))) + 2),
  incomplete: () => generated(50_000, 20, (x) => (missingDraws.uniform() < 0.1 ? Number.NaN : x)),
  iris: () => bundled(loadIris(), 112, (x) => (x / 8) * 0.99 + 0.01),
  enron,
} satisfies Record<string, () => Split | Promise<Split>>;

/** "files" is a table in every file format, which `python/files.py` writes. */
export type DataName = keyof typeof TABLES | "files" | "none";

export async function writeTable(name: keyof typeof TABLES, folder: string): Promise<void> {
  for (const [part, { X, y }] of Object.entries(await TABLES[name]())) {
    writeFileSync(join(folder, `${part}.f64`), X.data);
    writeFileSync(join(folder, `${part}.targets`), y);
  }
}

export function readRows(folder: string, part: keyof Split): Rows {
  const [cells, targets] = ["f64", "targets"].map((type) =>
    readFileSync(join(folder, `${part}.${type}`)),
  );
  const values = new Float64Array(targets.buffer, targets.byteOffset, targets.length / 8);
  const y = values.every(Number.isInteger) ? new Int32Array(values) : values;
  const data = new Float64Array(cells.buffer, cells.byteOffset, cells.length / 8);
  return { X: new Matrix(y.length, data.length / y.length, data), y };
}

/** The accuracy for classes, and the RMSE for numbers. */
export function scoreOn({ y }: Rows, predicted: ArrayLike<number>): number {
  return (y instanceof Int32Array ? accuracy() : rmse())(y, predicted);
}

/** The real tables that `SEPAL_DATA` lists, or none if it is not set. */
export async function realTables(): Promise<
  (Omit<TableRequest, "contender"> & { name: string })[]
> {
  if (!process.env.SEPAL_DATA) return [];
  const folder = join(process.env.SEPAL_DATA, "tables");
  const index = (await readTable(join(folder, "index.csv"))).toRecords();
  return (index as Record<string, string>[]).map(({ name, target, task }) => ({
    name,
    stem: join(folder, name),
    target,
    isNumeric: task === "regression",
  }));
}
