// From a table as people have it to something that can be learnt and scored honestly.
import {
  type Column,
  columnFromCells,
  type Frame,
  type Message,
  message,
  SepalError,
  show,
  showList,
} from "@sepal/linalg";
import { resolveOptions } from "@sepal/linalg/options";
import type { Label, TaskName } from "@sepal/models";
import { gather, pick } from "@sepal/models/internal";
import { auditFeatures, checkIsTable } from "../audit/audit.js";
import { type RankedColumn, withRanks } from "../audit/ranked-column.js";
import { findSubjects } from "../audit/subjects.js";
import { taskOf } from "../audit/task-of.js";
import { columnRows, frameRows } from "../split/frame-rows.js";
import { checkFinite, describeLeftOut, type LeftOut, whyMisleading } from "./features.js";
import { Grouping } from "./groups.js";
import { type ProblemOptions, type Roles, RULES, rolesIn } from "./options.js";
import {
  checkLearnable,
  checkNotText,
  describeTask,
  type TargetValues,
  targetIn,
} from "./target.js";

/** What there is to learn from a table. */
export interface Problem {
  readonly task: TaskName;
  /** The target's name as the table spells it. */
  readonly target: string;
  /** The features of the rows that have a target. */
  readonly X: Frame;
  readonly y: Label[];
  /** Those rows' indices in the table. */
  readonly rows: number[];
  /** Each row's group, where some rows belong together. Pass it to every fit and validation. */
  readonly groups?: Int32Array;
  /** The columns that the groups come from. Repeated rows need none. */
  readonly groupedBy: string[];
  /** Each row's time, where models are to be scored on later rows. */
  readonly time?: { readonly column: string; readonly values: Float64Array };
  /** The indices in the table of rows that had a target, but are the totals of others. */
  readonly totals: number[];
  readonly leftOut: LeftOut;
  /** All that was chosen, left out or merged. */
  readonly notes: Message[];
  /** What the user should check in the table. Rows are counted from 1. */
  readonly warnings: Message[];
}

/** Sorts the columns into features and the rest, and finds the rows that belong together. */
function chooseFeatures(
  candidates: readonly RankedColumn[],
  target: RankedColumn,
  task: TaskName,
  roles: Roles,
  grouping: Grouping,
): { features: RankedColumn[]; leftOut: LeftOut } {
  const used = new Set(roles.use.map(({ name }) => name));
  const dropped = [...new Set(roles.drop)].map(({ name }) => name);
  const leftOut: LeftOut = {
    dropped,
    ids: [],
    empty: [],
    groups: [],
    labelCopies: [],
    addresses: [],
  };
  const settled = new Set([...used, ...grouping.columns]);
  // Dropping a patient's id does not make that patient's rows independent.
  for (const column of findSubjects(candidates)) {
    if (!settled.has(column.name)) grouping.tieSubjects(column);
  }
  const features = candidates.filter((column) => {
    const { name, present } = column;
    if (dropped.includes(name)) return false;
    // An empty column has no known kind, so a model that kept it could refuse a file that fills it in.
    if (present > 0 && used.has(name)) return true;
    const asGroups = grouping.columns.includes(name) ? "groups" : undefined;
    const reason = present === 0 ? "empty" : (whyMisleading(column, target, task) ?? asGroups);
    if (reason) leftOut[reason].push(name);
    return !reason;
  });
  grouping.tieRepeats(features, target, task);
  return { features, leftOut };
}

function problemOf(
  table: Frame,
  roles: Roles,
  task: TaskName,
  { rows, y, notes }: TargetValues,
): Problem {
  const { name } = roles.target;
  const kept = Int32Array.from(rows);
  const labelled = (column: Column): Column =>
    rows.length < table.rowCount ? columnRows(column, kept) : column;
  const target = withRanks(columnFromCells(name, y.length, (row) => y[row]));
  const candidates = table.columns
    .filter((column) => column !== roles.target)
    .map(labelled)
    .map(withRanks);
  const grouping = new Grouping(rows.length);
  for (const column of roles.groups) grouping.tieBy(withRanks(labelled(column)));
  const { features, leftOut } = chooseFeatures(candidates, target, task, roles, grouping);
  const choices = [...describeLeftOut(leftOut), ...grouping.notes];
  if (features.length === 0) {
    const reasons = choices.flatMap((note) => message` ${note}`);
    throw new SepalError(
      "invalid-input",
      message`No column is left to learn from, apart from the target ${show(name)}.${reasons}`,
    );
  }
  const [time] = roles.time.map((column) => {
    checkNotText(column, "a time is a date or a number");
    choices.push(
      message`Models are scored on later rows than they learn from, by ${show(column.name)}.`,
    );
    return { column: column.name, values: labelled(column).values };
  });
  const findings = auditFeatures(features, { column: target, task }, (found) => {
    return `${found.length === 1 ? "Row" : "Rows"} ${showList(found, (at) => `${rows[at] + 1}`)}`;
  });
  const sums = findings.filter(({ kind }) => kind === "totals-row");
  if (sums.length > 0) {
    const totals = new Set(sums.flatMap((finding) => finding.rows));
    const cases = [...rows.keys()].filter((at) => !totals.has(at));
    const rest = problemOf(table, roles, task, {
      rows: pick(rows, cases),
      y: pick(y, cases),
      notes,
    });
    return {
      ...rest,
      totals: [...pick(rows, [...totals]), ...rest.totals],
      warnings: [
        ...sums.map((finding) => [finding.message, " It is set aside."]),
        ...rest.warnings,
      ],
    };
  }
  const columns = features.map(({ ranks, count, present, ...column }) => column);
  return {
    task,
    target: name,
    X: { rowCount: rows.length, columns },
    y,
    rows,
    groups: grouping.groups,
    groupedBy: grouping.columns,
    time,
    totals: [],
    leftOut,
    notes: [...notes, ...choices],
    warnings: [...grouping.warnings, ...findings.map((finding) => [finding.message])],
  };
}

/**
 * Divides a table into features and a target, leaves out what would flatter a score, and finds the
 * rows that must stay together. `notes` says all that it did.
 */
export function toProblem(table: Frame, options?: ProblemOptions): Problem {
  checkIsTable("toProblem", table);
  const resolved = resolveOptions("toProblem", RULES, options);
  if (table.rowCount === 0 || table.columns.length === 0) {
    throw new SepalError("invalid-input", "The table has no rows of data.");
  }
  const roles = rolesIn(table, resolved);
  const { name } = roles.target;
  const task = resolved.task ?? taskOf(roles.target);
  checkFinite(table.columns.filter((column) => !roles.drop.includes(column)));
  const { rows, y, notes } = targetIn(roles.target, task);
  const isNamed = resolved.target !== null;
  checkLearnable(
    roles.target,
    y,
    task,
    isNamed ? `The target ${show(name)}` : `The last column, ${show(name)},`,
  );
  if (resolved.task === null) notes.unshift(...describeTask(roles.target, y, task));
  if (!isNamed) {
    notes.unshift(
      message`The target is the last column, ${show(name)}. Name another with ${{ option: "target" }}.`,
    );
  }

  return problemOf(table, roles, task, { rows, y, notes });
}

/** The same problem on some of its rows, given by their indices in `X`. */
export function subsetOf(problem: Problem, indices: ArrayLike<number>): Problem {
  const { X, y, rows, groups, time } = problem;
  const kept = Int32Array.from(indices);
  return {
    ...problem,
    X: frameRows(X, kept),
    y: pick(y, kept),
    rows: pick(rows, kept),
    groups: groups && gather(groups, kept),
    time: time && { ...time, values: gather(time.values, kept) },
  };
}
