// What `audit` finds, with rows called by their names, and the checks that only a study can ask for.
import { audit, type Finding } from "@sepal/eval";
import { columnFromCells, showList } from "@sepal/linalg";
import type { AuditFinding } from "../report.js";
import type { Study } from "../study/study.js";

interface Found extends Pick<AuditFinding, "kind" | "message" | "columns"> {
  readonly rows: readonly number[];
}

/** The library's messages give row indices, which a reader of the report has no use for. */
function byName(finding: Finding, names: readonly string[]): Found {
  const { kind, rows, columns } = finding;
  const who = showList(rows, (row) => names[row]);
  const messages: Partial<Record<Finding["kind"], string>> = {
    "totals-row": `${who} is the sum of other rows in ${columns.length === 1 ? showList(columns) : `${columns.length} columns`}, so it is a total and not a case.`,
    "empty-rows": `There is nothing but gaps or zeros to learn from in ${who}.`,
    "id-column": `Column ${showList(columns)} identifies rows and does not describe them.`,
    "duplicate-rows": `An earlier row is repeated by ${who}. A case that was entered twice can be on both sides of a split, which flatters the score.`,
  };
  return { ...finding, message: messages[kind] ?? finding.message };
}

function findWrongSums({ table, rows, names, sums }: Study): Found[] {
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

function findRepeatedIds({ rows, names }: Study): Found[] {
  const seen = new Set<string>();
  const repeats = rows.filter((row) => seen.size === seen.add(names[row]).size);
  const message = `More than one row has the id ${showList([...new Set(repeats.map((row) => names[row]))])}. Rows about one case can be on both sides of a split, which flatters the score.`;
  return repeats.length > 0 ? [{ kind: "repeated-ids", rows: repeats, columns: [], message }] : [];
}

export function auditOf(study: Study): AuditFinding[] {
  const { table, labels, names, leftOut, about } = study;
  const { target } = about;
  const kept = new Set(study.rows);
  // A removed row has no label here, so that it can neither hide a leak nor make one.
  const column = columnFromCells(target, table.rowCount, (row) =>
    kept.has(row) ? labels[row] : null,
  );
  const frame = { rowCount: table.rowCount, columns: [...table.drop(target).columns, column] };
  const found = audit(frame, { target }).map((finding) => byName(finding, names));
  return [...found, ...findWrongSums(study), ...findRepeatedIds(study)].map(
    ({ kind, message, rows, columns }) => ({
      kind,
      message,
      columns,
      isResolved:
        rows.length > 0
          ? !rows.some((row) => kept.has(row))
          : columns.every((name) => leftOut.has(name)),
    }),
  );
}
