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
import type { Label } from "@sepal/models";
import { encodeLabels, range, rowsByCode } from "@sepal/models/internal";
import type { Finding } from "./finding.js";
import { isIdColumn } from "./id-columns.js";
import { findLeaks, type Target } from "./leaks.js";
import { isConstant, type Profile, profileOf } from "./profile.js";
import { findDuplicateRows, findEmptyRows } from "./rows.js";
import { findTotals } from "./totals.js";

export interface AuditOptions {
  /**
   * The label's column. Without it, leaks and imbalance are not looked for.
   * @default null
   */
  readonly target?: string | null;
}

/** Classes are out of balance where the largest has this many times the rows of the smallest. */
const IMBALANCE_RATIO = 4;

const RULES = {
  target: [
    rules.orNull(rules.rule<string>("a column's name", (name) => typeof name === "string")),
    null,
  ],
} as const;

function divide(
  owner: string,
  table: Frame,
  options?: AuditOptions,
): { label?: Column; others: Column[] } {
  if (!isFrame(table)) {
    throw new SepalError(
      "invalid-input",
      `${owner} takes a table, not ${show(table)}. Make one with Table.fromRecords or readTable.`,
    );
  }
  const { target } = resolveOptions<AuditOptions>(owner, RULES, options);
  const names = table.columns.map(({ name }) => name);
  const at = target === null ? -1 : findColumns(names, [target])[0];
  return { label: table.columns[at], others: table.columns.filter((_, col) => col !== at) };
}

function targetOf(column: Column): Target {
  const { name, values } = column;
  const rows = range(0, values.length).filter((row) => !Number.isNaN(values[row]));
  const cells = Array.from(rows, (row) => cellOf(column, values[row]) as Label);
  const { classes, labels } = encodeLabels(cells, `The target ${show(name)}`);
  const counts = rowsByCode(labels, classes.length).map(({ length }) => length);
  return { name, classes, rows, labels, counts };
}

function findImbalance({ name, classes, counts, rows }: Target): Finding[] {
  const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
  if (classes.length < 2 || most < IMBALANCE_RATIO * fewest) return [];
  const rare = show(classes[counts.indexOf(fewest)]);
  const share = (100 * (1 - fewest / rows.length)).toFixed(1);
  const message = `Class ${rare} has only ${fewest} of ${rows.length} rows, so a model that never predicts it can be ${share}% accurate. Judge by precision and recall instead.`;
  return [{ kind: "imbalance", rows: [], columns: [name], message }];
}

function describeId({ name }: Column): Finding {
  const message = `Column ${show(name)} identifies rows and does not describe them. Leave it out of the features.`;
  return { kind: "id-column", rows: [], columns: [name], message };
}

function findConstants(features: readonly Profile[], rows: number): Finding[] {
  const columns = features.filter(isConstant).map(({ name }) => name);
  if (columns.length === 0 || rows < 2) return [];
  const subject =
    columns.length === 1 ? `Column ${show(columns[0])} is` : `Columns ${showList(columns)} are`;
  const message = `${subject} the same in every row, and so of no use to a model.`;
  return [{ kind: "constant-columns", rows: [], columns, message }];
}

/**
 * The names of the columns that are row numbers, ids, or text that differs in nearly every row.
 * Numbers count only under a name that says so, or under none, so that no measurement is lost.
 */
export function findIdColumns(table: Frame, options?: AuditOptions): string[] {
  const { others } = divide("findIdColumns", table, options);
  return others.filter(isIdColumn).map(({ name }) => name);
}

/** Looks for what would mislead a model or its score. It only reports, and changes nothing. */
export function audit(table: Frame, options?: AuditOptions): Finding[] {
  const { label, others } = divide("audit", table, options);
  const { rowCount } = table;
  if (rowCount === 0) return [];
  const target = label && targetOf(label);
  const profiles = others.map(profileOf);
  const ids = new Set(profiles.filter(isIdColumn));
  const features = profiles.filter((column) => !ids.has(column));
  const varying = features.filter((column) => !isConstant(column));
  const empty = findEmptyRows(varying, rowCount);
  // A case entered twice gets a new row number, but keeps its name.
  const compared = profiles.filter((column) => !ids.has(column) || column.kind === "string");
  if (label) compared.push(profileOf(label));
  return [
    ...findTotals(varying, rowCount),
    ...empty,
    ...findDuplicateRows(compared, rowCount, new Set(empty[0]?.rows)),
    ...[...ids].map(describeId),
    ...findConstants(features, rowCount),
    ...(target ? [...findLeaks(varying, target), ...findImbalance(target)] : []),
  ];
}
