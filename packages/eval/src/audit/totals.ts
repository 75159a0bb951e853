import { type Column, showList } from "@sepal/linalg";
import type { DescribeRows, Finding } from "./finding.js";

/** Totals are rounded. */
const TOLERANCE = 0.005;
/** Among many terms a few may be miskeyed, so a near sum supports what a close one shows. */
const NEAR_TOLERANCE = 0.1;
/** With fewer terms than this, one number is often the sum of the others by chance. */
const MIN_TERMS = 3;
const MANY_TERMS = 10;
/** A single column is evidence only if the sum is all but exact, and of many terms. */
const LONE_TOLERANCE = 1e-6;

/** The sum of some of a column's cells. Missing values and zeros are alike, since files use either. */
interface Sum {
  total: number;
  terms: number;
}

/** The columns in which the row holds the sum given for it, if they are enough to be no accident. */
function summedColumns(
  columns: readonly Column[],
  row: number,
  sums: readonly Sum[],
  includesRow: boolean,
): string[] | undefined {
  let testable = 0;
  let filled = 0;
  let matched: string[] | undefined;
  let isClose = false;
  let isExact = false;
  for (let col = 0; col < columns.length; col++) {
    const value = columns[col].values[row];
    const terms = sums[col].terms - Number(includesRow);
    if (terms < MIN_TERMS) continue;
    testable++;
    if (!value) continue;
    filled++;
    const error = Math.abs(sums[col].total / value - (includesRow ? 2 : 1));
    if (!(error <= (terms < MANY_TERMS ? TOLERANCE : NEAR_TOLERANCE))) continue;
    matched ??= [];
    matched.push(columns[col].name);
    isClose ||= error <= TOLERANCE;
    isExact ||= error <= LONE_TOLERANCE && terms >= MANY_TERMS;
  }
  if (!matched || !isClose) return undefined;
  // The other cells of a totals row may be blank, or hold means.
  const isEnough = matched.length > 1 ? 2 * matched.length >= filled : isExact && filled === 1;
  const isSparseChance = !isExact && 4 * matched.length < testable;
  return isEnough && !isSparseChance ? matched : undefined;
}

function addRow(columns: readonly Column[], row: number, sums: Sum[]): void {
  for (let col = 0; col < columns.length; col++) {
    const value = columns[col].values[row];
    if (!value) continue;
    sums[col].total += value;
    sums[col].terms++;
  }
}

function noSums(columns: readonly Column[]): Sum[] {
  return columns.map(() => ({ total: 0, terms: 0 }));
}

/** Rows that each sum up the rows since the one before. It takes two to make a pattern. */
function findSubtotals(columns: readonly Column[], rows: number): Map<number, string[]> {
  const found = new Map<number, string[]>();
  let sums = noSums(columns);
  for (let row = 0; row < rows; row++) {
    const summed = summedColumns(columns, row, sums, false);
    if (summed) {
      found.set(row, summed);
      sums = noSums(columns);
    } else addRow(columns, row, sums);
  }
  return found.size > 1 ? found : new Map();
}

/** Rows that are the sum of others, wherever they stand and whatever they are called. */
export function findTotals(
  features: readonly Column[],
  rows: number,
  describeRows: DescribeRows,
): Finding[] {
  const finding = (row: number, summed: string[], what: string): Finding => {
    const message = `${describeRows([row])} is the sum of ${what} in ${showList(summed)}, so it is a total and not a case.`;
    return { kind: "totals-row", rows: [row], columns: summed, message };
  };
  const columns = features.filter(({ kind }) => kind === "number");
  const subtotals = findSubtotals(columns, rows);
  const findings = [...subtotals].map(([row, summed]) => finding(row, summed, "the rows above it"));
  const sums = noSums(columns);
  for (let row = 0; row < rows; row++) if (!subtotals.has(row)) addRow(columns, row, sums);
  for (let row = 0; row < rows; row++) {
    const summed = !subtotals.has(row) && summedColumns(columns, row, sums, true);
    if (summed) findings.push(finding(row, summed, "the other rows"));
  }
  return findings;
}
