// Can I trust it?
import { show } from "@sepal/linalg";
import { expectationLine } from "../../monitor/expected.js";
import { count } from "../../terminal/output.js";
import { groupBy } from "../analysis/summaries.js";
import {
  type Block,
  type Cell,
  figure,
  fold,
  heading,
  lead,
  list,
  pair,
  table,
} from "../blocks.js";
import type { Band } from "../figures.js";
import { capital, counted, listed, percent, span, whole } from "../format.js";
import type { AuditFinding, Report, Saved } from "../report.js";
import { taskOf } from "../tasks/index.js";

const SHOWN_FINDINGS = 20;
const SHOWN_CHANGES = 10;
const NAMES = { inView: 12, folded: 200 };

function verdict({ trust: { calibration, weakGroups }, honest }: Report): string {
  const off = calibration.filter(({ isOff }) => isOff).length;
  const honesty =
    off === 0
      ? "What the model predicts matches what happens, as far as these rows can show."
      : `What the model predicts is clearly off in ${off} of the ${count(calibration.length, "band")} below.`;
  const weak =
    weakGroups.length === 0
      ? "No group was found where it does clearly worse."
      : `It does clearly worse in some groups, most of all where ${show(weakGroups[0].column)} is ${weakGroups[0].value ?? "missing"}.`;
  return `${honest.isOrderOnly ? "Its scores put the list in order, but they are not chances." : honesty} ${weak}`;
}

function calibration({ trust, about }: Report): Block {
  const { meanLabel, formatMean, formatScore } = taskOf(about).words(about);
  const most = Math.max(
    ...trust.calibration.flatMap(({ predicted, actual }) => [predicted, actual]),
  );
  const hasBars = trust.calibration.every(({ predicted, actual }) => predicted >= 0 && actual >= 0);
  const gauge = (mean: number): Cell => ({
    text: formatMean(mean),
    bar: hasBars ? mean / most || 0 : undefined,
  });
  const row = ({ low, high, rows, predicted, actual, isOff }: Band): Cell[] => [
    {
      text: span(
        [low, high],
        about.positive === null ? formatScore : (end) => `${Math.round(100 * end)}%`,
      ),
      note: isOff ? `clearly too ${predicted > actual ? "high" : "low"}` : undefined,
    },
    whole(rows),
    gauge(predicted),
    gauge(actual),
  ];
  return figure(
    "Does it mean what it says?",
    `${capital(meanLabel)}, as predicted and in fact. The two should be alike.`,
    table({
      header: ["Where it says", "Rows", "Predicted", "In fact"],
      rows: trust.calibration.map(row),
    }),
  );
}

function weakGroups({ trust, about }: Report): Block {
  const { error, formatMean } = taskOf(about).words(about);
  const rows = trust.weakGroups.map((group) => [
    `${group.column}: ${group.value ?? "missing"}`,
    whole(group.rows),
    formatMean(group.error),
    formatMean(group.errorElsewhere),
  ]);
  return (
    rows.length > 0 &&
    figure(
      "Where does it do worse?",
      "Take more care with these.",
      table({ header: ["Group", "Rows", error, "Elsewhere"], rows }),
    )
  );
}

function sinceTraining({ expected, drift }: Saved): Block {
  const rows = (drift ?? [])
    .slice(0, SHOWN_CHANGES)
    .map(({ column, message, importance }) => [
      { text: column, note: `${percent(importance)} of the model's weight` },
      message,
    ]);
  const rest = drift?.slice(SHOWN_CHANGES).map(({ column }) => column) ?? [];
  return [
    heading("What has changed since it was trained?"),
    !expected && "The model was saved with no expected score to compare with.",
    !drift && "The model was saved with no summary of its training table to compare with.",
    drift?.length === 0 && "No column has changed by more than chance and a trifle.",
    table({ header: [], rows }, "words"),
    rest.length > 0 && `Also changed: ${listed(rest)}.`,
  ];
}

/** The saved model's own score, beside the expected one. */
function expectation({ saved, about }: Report): Block {
  if (!saved?.expected) return null;
  const { expected } = saved;
  const task = about.positive === null ? "regression" : "classification";
  const verdict =
    expected.observed === null
      ? ""
      : `It does ${expected.worse ? "clearly" : "no"} worse than expected. `;
  return `${verdict}${expectationLine(expected, { ...about, task })} That is the measure that it was chosen by, and the baseline answers without looking at the columns.`;
}

function leftOut({ data, about }: Report): Block {
  const byReason = groupBy(
    data.columns.filter((column) => column.leftOut),
    (column) => column.leftOut as string,
  );
  const entries = [
    ...[...byReason].map(([reason, columns]) => ({
      what: count(columns.length, "column"),
      reason,
      names: columns.map(({ name }) => name),
      total: columns.length,
    })),
    ...data.leftOutRows.map(({ reason, rows, names }) => ({
      what: count(rows, "row"),
      reason,
      names,
      total: rows,
    })),
  ];
  const rows = entries.map(({ what, reason, names, total }) => [
    { text: what, note: reason },
    listed(names, NAMES.inView, total),
  ]);
  const long = entries.filter(({ total }) => total > NAMES.inView);
  const used = data.columns.filter((column) => !column.leftOut).length;
  return [
    heading("What was left out?"),
    `The table has ${count(data.rows, "row")}, and ${count(data.columns.length, "column")} besides ${show(about.target)}. ${rows.length === 0 ? "Nothing was left out." : `The model uses ${count(used, "column")}, and the list has ${counted(data.kept, about.rowNoun)}.`}`,
    table({ header: [], rows }, "words"),
    fold(
      "The longer lists",
      list(
        long.map(
          ({ reason, names, total }) =>
            `${capital(reason)}: ${listed(names, NAMES.folded, total)}.`,
        ),
      ),
    ),
  ];
}

export function auditText({ data: { audit } }: Report): string[] {
  if (audit.length === 0) {
    return [
      "The audit found no totals, empty or repeated rows, no column that gives the label away, and no marked imbalance.",
    ];
  }
  const state = ({ isResolved, kind }: AuditFinding): string => {
    if (kind === "duplicate-rows")
      return isResolved ? " No split divides them." : " They are kept.";
    return isResolved ? (kind.includes("row") ? " Removed." : " Left out.") : "";
  };
  const rest = audit.length - SHOWN_FINDINGS;
  const shown = audit.slice(0, SHOWN_FINDINGS).map((finding) => finding.message + state(finding));
  return rest > 0 ? [...shown, `--json lists ${whole(rest)} more.`] : shown;
}

export function trust(report: Report): Block {
  return [
    lead(verdict(report)),
    pair(calibration(report), weakGroups(report)),
    report.saved && [sinceTraining(report.saved), expectation(report)],
    leftOut(report),
    fold("What a check of the table found", list(auditText(report))),
  ];
}
