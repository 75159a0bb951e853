// What `audit` finds, with rows called by their names, and the checks that only the input can ask for.
import { audit, type Finding } from "@sepal/eval";
import { type Column, columnFromCells, showList } from "@sepal/linalg";
import type { ReportInput } from "../input/input.js";
import type { AuditFinding } from "../report.js";

/** In a column of so few values, 0 is one of them and no stand-in for a missing value. */
const MOST_CODES = 10;
/** A smaller share of the rows cannot give much away. */
const LEAST_ZEROS = 0.01;

interface Found extends Pick<AuditFinding, "kind" | "message" | "columns"> {
  readonly rows: readonly number[];
}

/** The library's messages give row indices, which a reader of the report has no use for. */
function byName(finding: Finding, names: readonly string[]): Found {
  const { kind, rows, columns } = finding;
  const who = showList(rows, (row) => names[row]);
  const messages: Partial<Record<Finding["kind"], string>> = {
    "totals-row": `${who} is the sum of other rows in ${columns.length === 1 ? showList(columns) : `${columns.length} columns`}, so it is a total and not a case.`,
    "empty-rows": `There is nothing but missing values or zeros to learn from in ${who}.`,
    "id-column": `Column ${showList(columns)} identifies rows and does not describe them.`,
    "subject-column": `Column ${showList(columns)} names the subject of several rows.`,
    "address-column": `Column ${showList(columns)} holds e-mail addresses.`,
    imbalance: `One class of ${showList(columns)} is rare, so a model that never found it would still be right for most rows.`,
    "duplicate-rows": `An earlier row is repeated by ${who}.`,
  };
  return { ...finding, message: messages[kind] ?? finding.message };
}

function findWrongSums({ table, rows, names, sums }: ReportInput): Found[] {
  return Object.entries(sums).flatMap(([total, parts]): Found[] => {
    const [stated, ...terms] = table.select(total, ...parts).columns;
    const wrong = rows.filter(
      (row) =>
        terms.reduce((sum, { values }) => sum + (values[row] || 0), 0) !==
        (stated.values[row] || 0),
    );
    const message = `The parts of '${total}' do not add up to it for ${showList(wrong, (row) => names[row])}.`;
    return wrong.length > 0 ? [{ kind: "wrong-sums", rows: wrong, columns: [total], message }] : [];
  });
}

/** Whether each of these rows is in a group with an earlier one. */
function areGrouped({ rows: kept, groups }: ReportInput, rows: readonly number[]): boolean {
  const seen = new Set<number>();
  const later = new Set(kept.filter((row) => seen.size === seen.add(groups?.[row] ?? row).size));
  return rows.every((row) => later.has(row));
}

/** Missing values that were stored as 0 give as much away as they did before. */
function findTellingZeros({ table, features }: ReportInput, target: Column): Found[] {
  const columns = table
    .select(...features)
    .columns.filter(
      ({ kind, values }) =>
        kind === "number" &&
        values.filter((value) => value === 0).length >= LEAST_ZEROS * values.length,
    )
    .filter(({ values }) => !values.includes(Number.NaN) && new Set(values).size > MOST_CODES)
    .map((column) => ({ ...column, values: column.values.map((value) => value || Number.NaN) }));
  if (columns.length === 0) return [];
  const frame = { rowCount: table.rowCount, columns: [...columns, target] };
  return audit(frame, { target: target.name, task: "classification" })
    .filter(({ kind }) => kind === "leaking-gaps")
    .map(({ columns }) => ({
      kind: "leaking-zeros",
      rows: [],
      columns,
      message: `Zeros in ${showList(columns)} give the label away. Check whether they stand for missing values.`,
    }));
}

export function auditOf(input: ReportInput): AuditFinding[] {
  const { table, labels, names, leftOut, about } = input;
  const { target } = about;
  const kept = new Set(input.rows);
  // A removed row has no label here, so that it can neither hide a leak nor make one.
  const column = columnFromCells(target, table.rowCount, (row) =>
    kept.has(row) ? labels[row] : null,
  );
  const frame = { rowCount: table.rowCount, columns: [...table.drop(target).columns, column] };
  const task = about.positive === null ? "regression" : "classification";
  const found = audit(frame, { target, task }).map((finding) => byName(finding, names));
  const zeros = task === "classification" ? findTellingZeros(input, column) : [];
  return [...found, ...zeros, ...findWrongSums(input)].map(({ kind, message, rows, columns }) => ({
    kind,
    message,
    columns,
    isResolved:
      rows.length > 0
        ? !rows.some((row) => kept.has(row)) ||
          (kind === "duplicate-rows" && areGrouped(input, rows))
        : columns.every((name) => leftOut.has(name)),
  }));
}
