// How good is it? Each sentence is chosen by the result, and holds whichever way that went.
import { show } from "@sepal/linalg";
import { count } from "../../terminal/output.js";
import { aside, type Block, caution, lead, pair } from "../blocks.js";
import { counted, listed, percent } from "../format.js";
import type { AuditFinding, Report } from "../report.js";
import { taskOf } from "../tasks/index.js";

/** Below this, one case moves a score by several points. */
const FEW_CASES = 30;

/** The audit's findings that make the figures wrong for as long as they stand, one for each kind. */
function standingFindings({ data, about }: Report): (string | false)[] {
  const used = new Set(data.columns.filter(({ leftOut }) => !leftOut).map(({ name }) => name));
  const columnsWith = (wanted: AuditFinding["kind"]): string =>
    listed(
      data.audit
        .filter(({ kind, isResolved }) => kind === wanted && !isResolved)
        .flatMap(({ columns }) => columns.filter((name) => used.has(name)).map(show)),
    );
  const leaking = columnsWith("leaking-column");
  const telling = (what: string, columns: string): string | false =>
    !!columns &&
    `${what} in ${columns} often give the answer away. If that comes from how the table was compiled, these figures are too good.`;
  return [
    !!leaking &&
      `${show(about.target)} can be read almost exactly from ${leaking}. If that would not be known in advance, these figures are too good, and it should be left out.`,
    telling("Missing values", columnsWith("leaking-gaps")),
    telling("Zeros, which may stand for missing values,", columnsWith("leaking-zeros")),
  ];
}

/** What a reader must know before believing the answer. */
export function cautions(report: Report): string[] {
  const { honest, about, saved } = report;
  const changed = saved?.drift?.map(({ column }) => show(column)) ?? [];
  return [
    ...honest.cautions,
    ...standingFindings(report),
    honest.laterRows?.isWorse &&
      `The data changes over time: a trial model did clearly worse on the latest rows by ${show(honest.laterRows.column)}. So these figures are for later rows than the model learnt from.`,
    !taskOf(about).beatsChance(report) &&
      "The model's lead over the simplest alternative, if it has one, is no more than chance could explain.",
    saved?.expected?.worse && "The model does clearly worse here than it did when it was trained.",
    changed.length > 0 &&
      `Since the model was trained, the values have changed in ${listed(changed)}.`,
  ].filter((text) => typeof text === "string");
}

function basisText(report: Report): Block {
  const { honest, about, data, saved } = report;
  const [, many] = about.rowNoun;
  const rest = data.kept - honest.rows;
  const isFew = about.positive !== null && Math.min(data.positives, data.negatives) < FEW_CASES;
  const few =
    data.positives < data.negatives
      ? counted(data.positives, about.positiveNoun)
      : count(data.negatives, "other");
  const asExpected = saved?.expected && saved.expected.observed !== null && !saved.expected.worse;
  return [
    saved
      ? `These are the answers of the model saved in ${saved.file}.${asExpected ? " It does about as well as was expected when it was trained, or better." : ""}`
      : `The model was tested only on ${honest.time === null ? "" : "later "}${many} that it had not seen${cautions(report).length > 0 ? "" : `, so expect about the same on new ${many} like these`}.`,
    rest > 0 &&
      `The figures cover ${counted(honest.rows, about.rowNoun)}. “Can I trust it?” says why they leave out ${count(rest, "other")}.`,
    honest.isInformed &&
      `The candidate models were listed after a look at ${about.isFictional ? "the table that this one imitates" : "this table"}, so even these figures lean optimistic.`,
    isFew && `With only ${few}, every figure is rough.`,
    aside(`A likely range is one that holds the true figure ${percent(honest.level)} of the time.`),
  ];
}

export function answer(report: Report): Block {
  const task = taskOf(report.about);
  return [
    lead(task.headline(report)),
    cautions(report).map(caution),
    pair(task.comparison(report), basisText(report)),
  ];
}
