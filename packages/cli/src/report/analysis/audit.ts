// What `audit` finds, with rows called by their names, and the checks that only the input can ask for.
import { audit, type Finding } from "@sepal/eval";
import { columnFromCells, showList } from "@sepal/linalg";
import type { ReportInput } from "../input/input.js";
import type { AuditFinding } from "../report.js";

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
function areGrouped({ problem }: ReportInput, rows: readonly number[]): boolean {
  const seen = new Set<number>();
  const later = new Set(
    problem?.rows.filter((_, at) => seen.size === seen.add(problem.groups?.[at] ?? at).size),
  );
  return rows.every((row) => later.has(row));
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
  const found = audit(frame, { target, task: "classification" }).map((finding) =>
    byName(finding, names),
  );
  return [...found, ...findWrongSums(input)].map(({ kind, message, rows, columns }) => ({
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
