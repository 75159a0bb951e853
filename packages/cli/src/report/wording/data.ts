// The table and its features, in words and tables.
import { count } from "../../terminal/output.js";
import type { AuditFinding, FeatureRanking, Report } from "../report.js";
import { type Cell, counted, fixed, listed, percent, type View, whole } from "./format.js";

const SHOWN_COLUMNS = 40;
const SHOWN_FEATURES = 20;
const SHOWN_FINDINGS = 20;

export function dataText({ data, about }: Report): string {
  const { rows, kept, removed, positives, negatives, unlabelled, columns } = data;
  const used = columns.filter(({ leftOut }) => leftOut === null).length;
  const groups = [counted(positives, about.positiveNoun), count(negatives, "other")];
  if (unlabelled > 0) groups.push(`${whole(unlabelled)} with no label`);
  const cleaning =
    removed.length > 0
      ? `Cleaning removes ${listed(removed)}. That leaves`
      : "No row is removed, so there are";
  return `The table has ${count(rows, "row")} and ${count(columns.length, "column")} besides the label. ${cleaning} ${counted(kept, about.rowNoun)}: ${listed(groups)}. The honest estimate uses ${count(used, "column")}.`;
}

export function auditText({ data: { audit } }: Report): string[] {
  if (audit.length === 0) {
    return [
      "The audit found no totals, empty or repeated rows, no column that gives the label away, and no marked imbalance.",
    ];
  }
  const state = ({ isResolved, kind }: AuditFinding): string => {
    if (kind === "duplicate-rows") {
      return isResolved
        ? " No split divides them."
        : " They are too few to matter, or as many as chance gives.";
    }
    return isResolved ? (kind.includes("row") ? " Removed." : " Left out.") : "";
  };
  const rest = audit.length - SHOWN_FINDINGS;
  const shown = audit.slice(0, SHOWN_FINDINGS).map((finding) => finding.message + state(finding));
  return rest > 0 ? [...shown, `--json lists ${whole(rest)} more.`] : shown;
}

/** The columns that there is something to say of: those with missing values, and those left out. */
function notable({ data }: Report): Report["data"]["columns"] {
  return data.columns
    .filter(({ gaps, leftOut }) => gaps > 0 || leftOut)
    .sort((a, b) => b.gaps - a.gaps);
}

export function missingText(report: Report): string {
  const { columns } = report.data;
  const incomplete = columns.filter(({ gaps }) => gaps > 0).length;
  const found =
    incomplete === 0
      ? "No column has missing values."
      : `Values are missing in ${whole(incomplete)} of the ${count(columns.length, "column")}. Where that is much commoner in one class, a model can learn from it.`;
  return notable(report).length > SHOWN_COLUMNS
    ? `${found} The ${SHOWN_COLUMNS} with the most are shown.`
    : found;
}

export function missingView(report: Report): View {
  const { kept, positives } = report.data;
  return {
    header: ["Column", "Missing", "Share of all", `Share of ${report.about.positiveNoun[1]}`],
    rows: notable(report)
      .slice(0, SHOWN_COLUMNS)
      .map(({ name, gaps, positiveGaps, leftOut }) => [
        { text: name, note: leftOut ? `not used: ${leftOut}` : undefined },
        whole(gaps),
        ...[gaps / kept, positiveGaps / positives].map((share) => ({
          text: percent(share),
          bar: share,
        })),
      ]),
  };
}

export function featuresText({ features: [{ features }] }: Report): string {
  const [best] = features;
  const relied = features.reduce((a, b) => (b.importance > a.importance ? b : a));
  const method =
    "The F score measures how far apart the two classes lie in one column alone. Importance is a column's share of the work in one decision tree. These rankings see the whole table, so the honest estimate does not use them.";
  if (!(best.fScore > 0 && relied.importance > 0)) return method;
  const leaders =
    best === relied
      ? `${best.name} comes first by both.`
      : `${best.name} has the highest F score, and the tree relies most on ${relied.name}.`;
  return `${method} Here ${leaders}`;
}

export function featuresCaption({ title, rows, features }: FeatureRanking): string {
  const part =
    features.length > SHOWN_FEATURES
      ? `: the first ${SHOWN_FEATURES} of ${whole(features.length)}`
      : "";
  return `${title}, on ${count(rows, "row")}${part}`;
}

export function featuresView({ features }: FeatureRanking): View {
  const shown = features.slice(0, SHOWN_FEATURES);
  const hasPublished = shown.some(({ publishedImportance }) => publishedImportance !== undefined);
  const barOf = (key: "fScore" | "importance", digits: number) => {
    const most = Math.max(...shown.map((feature) => feature[key]).filter(Number.isFinite));
    return (value: number): Cell => ({
      text: fixed(value, digits),
      bar: Math.min(1, value / most) || 0,
    });
  };
  const [fCell, importanceCell] = [barOf("fScore", 2), barOf("importance", 3)];
  return {
    header: ["Feature", "F score", "Importance", ...(hasPublished ? ["Published"] : [])],
    rows: shown.map(({ name, fScore, importance, publishedImportance }) => [
      name,
      fCell(fScore),
      importanceCell(importance),
      ...(hasPublished
        ? [publishedImportance === undefined ? "" : fixed(publishedImportance)]
        : []),
    ]),
  };
}
