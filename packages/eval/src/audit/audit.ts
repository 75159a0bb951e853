import {
  type Column,
  cellOf,
  type Frame,
  findColumns,
  isFrame,
  SepalError,
  show,
  showList,
} from "@sepal/linalg";
import { resolveOptions, rules } from "@sepal/linalg/options";
import type { Label, TaskName } from "@sepal/models";
import { gather, range, rowsByCode } from "@sepal/models/internal";
import { count } from "../text/count.js";
import { type DescribeRows, FINDING_KINDS, type Finding } from "./finding.js";
import { isIdColumn, isRowCounter } from "./id-columns.js";
import { findNumericLeaks } from "./label-copies.js";
import { findLeaks, type Target } from "./leaks.js";
import { isConstant, type RankedColumn, withRanks } from "./ranked-column.js";
import { findDuplicateRows } from "./repeats.js";
import { findEmptyRows } from "./rows.js";
import { countsSortedRows } from "./sorted-files.js";
import { findSubjects } from "./subjects.js";
import { taskOf } from "./task-of.js";
import { isAddressColumn } from "./text-columns.js";
import { findTotals } from "./totals.js";

export interface AuditOptions {
  /**
   * The target's column. Without it, leaks and imbalance are not looked for.
   * @default null
   */
  readonly target?: string | null;
  /**
   * Whether the target is a class or a number. By default its values decide.
   * @default null
   */
  readonly task?: TaskName | null;
}

/** Classes are out of balance where the largest has this many times the rows of the smallest. */
const IMBALANCE_RATIO = 4;

export const COLUMN_RULE = [
  rules.orNull(rules.rule<string>("a column's name", (name) => typeof name === "string")),
  null,
] as const;
export const TASK_RULE = [rules.orNull(rules.oneOf("classification", "regression")), null] as const;

const RULES = { target: COLUMN_RULE, task: TASK_RULE };

export function checkIsTable(owner: string, table: Frame): void {
  if (isFrame(table)) return;
  throw new SepalError(
    "invalid-input",
    `${owner} takes a table, not ${show(table)}. Make one with Table.fromRecords or readTable.`,
  );
}

function divide(
  owner: string,
  table: Frame,
  options?: AuditOptions,
): { label?: Column; others: Column[]; task: TaskName | null } {
  checkIsTable(owner, table);
  const { target, task } = resolveOptions<AuditOptions>(owner, RULES, options);
  const names = table.columns.map(({ name }) => name);
  const at = target === null ? -1 : findColumns(names, [target])[0];
  return { label: table.columns[at], others: table.columns.filter((_, col) => col !== at), task };
}

function classesOf(column: RankedColumn): Target {
  const { name, values, ranks } = column;
  const rows = range(0, ranks.length).filter((row) => ranks[row] > 0);
  const labels = gather(ranks, rows).map((rank) => rank - 1);
  const members = rowsByCode(labels, column.count);
  const classes = members.map(([first]) => cellOf(column, values[rows[first]]) as Label);
  return { name, classes, rows, labels, counts: members.map(({ length }) => length) };
}

function findImbalance({ name, classes, counts, rows }: Target): Finding[] {
  const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
  if (classes.length < 2 || most < IMBALANCE_RATIO * fewest) return [];
  const rare = show(classes[counts.indexOf(fewest)]);
  const share = Math.min(99.9, 100 * (1 - fewest / rows.length)).toFixed(1);
  const message = `Class ${rare} has only ${fewest.toLocaleString("en-US")} of ${count(rows.length, "row")}, so a model that never predicts it can be ${share}% accurate. Go by precision and recall instead.`;
  return [{ kind: "imbalance", rows: [], columns: [name], message }];
}

const ADVICE = {
  "id-column": "identifies rows and does not describe them. Leave it out of the features.",
  "subject-column":
    "names the subject of several rows. Keep the rows of each on one side of every split, as groups.",
  "address-column": "holds e-mail addresses, which a saved model would too. Leave it out.",
} as const;

function describeColumns(kind: keyof typeof ADVICE, columns: readonly Column[]): Finding[] {
  return columns.map(({ name }) => {
    return { kind, rows: [], columns: [name], message: `Column ${show(name)} ${ADVICE[kind]}` };
  });
}

function findConstants(features: readonly RankedColumn[], rows: number): Finding[] {
  const columns = features.filter(isConstant).map(({ name }) => name);
  if (columns.length === 0 || rows < 2) return [];
  const subject =
    columns.length === 1 ? `Column ${show(columns[0])} is` : `Columns ${showList(columns)} are`;
  const message = `${subject} the same in every row, and so of no use to a model.`;
  return [{ kind: "constant-columns", rows: [], columns, message }];
}

/** The names of the columns that are row numbers, ids, or short text that differs in nearly every row. */
export function findIdColumns(table: Frame, options?: AuditOptions): string[] {
  const { others } = divide("findIdColumns", table, options);
  return others.filter((column) => isIdColumn(withRanks(column))).map(({ name }) => name);
}

/** What is amiss in the columns that a model would learn from. */
export function auditFeatures(
  features: readonly RankedColumn[],
  target: { readonly column: RankedColumn; readonly task: TaskName } | undefined,
  describeRows: DescribeRows,
): Finding[] {
  const rows = (features[0] ?? target?.column)?.ranks.length ?? 0;
  const varying = features.filter((column) => !isConstant(column));
  const summed = target?.task === "regression" ? [...varying, target.column] : varying;
  const findings = [
    ...findTotals(summed, rows, describeRows),
    ...findEmptyRows(varying, rows, describeRows),
    ...findConstants(features, rows),
  ];
  if (!target) return findings;
  if (target.task === "regression")
    return [...findings, ...findNumericLeaks(varying, target.column)];
  const classes = classesOf(target.column);
  return [...findings, ...findLeaks(varying, classes), ...findImbalance(classes)];
}

function byIndex(rows: readonly number[]): string {
  return rows.length === 1 ? `Row index ${rows[0]}` : `Row indices ${showList(rows)}`;
}

/** Looks for what would mislead a model or its score. It only reports, and changes nothing. */
export function audit(table: Frame, options?: AuditOptions): Finding[] {
  const { label, others, task } = divide("audit", table, options);
  if (table.rowCount === 0) return [];
  const target = label && { column: withRanks(label), task: task ?? taskOf(label) };
  const ranked = others.map(withRanks);
  const isCounter = (column: RankedColumn): boolean =>
    isRowCounter(column) ||
    (!!target && countsSortedRows(column, target.column, target.task === "regression"));
  const ids = new Set(ranked.filter((column) => isIdColumn(column) || isCounter(column)));
  const features = ranked.filter((column) => !ids.has(column));
  const findings = auditFeatures(features, target, byIndex);
  // A case entered twice gets a new row number, but keeps its name.
  const compared = ranked.filter((column) => !ids.has(column) || column.kind === "string");
  if (target) compared.push(target.column);
  const empty = new Set(findings.find(({ kind }) => kind === "empty-rows")?.rows);
  return [
    ...findings,
    ...findDuplicateRows(compared, table.rowCount, empty, byIndex),
    ...describeColumns("id-column", [...ids]),
    ...describeColumns("subject-column", findSubjects(features)),
    ...describeColumns("address-column", features.filter(isAddressColumn)),
  ].sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
}
