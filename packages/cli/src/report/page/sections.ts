import type { PageParts } from "../input/input.js";
import type { ExplainedRow, Report } from "../report.js";
import {
  answerText,
  answerView,
  cautions,
  contenders,
  glossary,
  headline,
  modelText,
  reservations,
} from "../wording/answer.js";
import {
  auditText,
  dataText,
  featuresCaption,
  featuresText,
  featuresView,
  missingText,
  missingView,
} from "../wording/data.js";
import { clipped, fixed, signed, whole } from "../wording/format.js";
import {
  candidatesText,
  candidatesView,
  confusionCaption,
  confusionView,
  controlText,
  honestText,
} from "../wording/honest.js";
import {
  disclaimer,
  driverValue,
  listingText,
  methodFacts,
  rankingText,
} from "../wording/ranking.js";
import {
  bar,
  breakable,
  bullets,
  figure,
  pair,
  paragraphs,
  type Section,
  table,
} from "./blocks.js";
import { controlChart, curveChart, scatterChart } from "./charts.js";
import { type Content, type Html, html } from "./html.js";

/** Room for any name, but not for free text that happens to differ in every row. */
const LONGEST_ID = 100;

export function answer(report: Report): Html {
  return html`<p class="lead">${headline(report)}</p>
${paragraphs(modelText(report))}${cautions(report).map((text) => html`<p class="caution"><b>Caution.</b> ${text}</p>`)}
${pair(
  table(answerView(report), "answer"),
  html`<div>${paragraphs(...answerText(report), reservations(report))}</div>`,
)}
<p class="aside">${glossary(report)}</p>`;
}

function scatters({ data: { scatter }, about }: Report): Content {
  if (!scatter) return null;
  const names = {
    positive: about.positiveNoun[1],
    negative: "others",
    unlabelled: "no label",
    removed: "removed",
  };
  const { x, y, rows, points } = scatter;
  const sample =
    points.length < rows
      ? ` A sample of each class is drawn, ${whole(points.length)} points in all.`
      : "";
  const kept = points.filter(({ group }) => group !== "removed");
  const draw = (title: string, shown: typeof points): Html =>
    figure(title, "", scatterChart({ ...scatter, points: shown }, names));
  return html`<h3>${x} against ${y}</h3>
<p>Both values are known in ${whole(rows)} of the rows.${sample}</p>
${kept.length < points.length ? pair(draw("Before cleaning", points), draw("After cleaning", kept)) : pair(draw("", points))}`;
}

function data(report: Report): Html {
  return html`${paragraphs(dataText(report))}${bullets(report.data.notes)}
<h3>What the audit found</h3>${bullets(auditText(report))}
<h3>Missing values</h3>${paragraphs(missingText(report))}${table(missingView(report))}
${scatters(report)}`;
}

function features(report: Report, extra: Content): Html {
  return html`${paragraphs(featuresText(report))}
${pair(report.features.map((ranking) => figure(featuresCaption(ranking), "", table(featuresView(ranking), "features"))))}
${extra}`;
}

function honest(report: Report, extra: Content): Html {
  const { curve, control, warnings } = report.honest;
  return html`${paragraphs(...honestText(report))}
${pair(
  figure(
    "Precision against recall.",
    "A lower threshold finds more, and flags more.",
    curveChart(curve, contenders(report)),
  ),
  figure("The confusion matrix.", confusionCaption(report), table(confusionView(report), "answer")),
)}
<h3>The candidates</h3>${paragraphs(candidatesText(report))}${table(candidatesView(report))}
${extra}
<h3>A control, with shuffled labels</h3>
${pair(paragraphs(controlText(report)), html`<figure>${controlChart(control)}</figure>`)}
${warnings.length > 0 && html`<h3>Warnings from fitting</h3>${bullets(warnings)}`}`;
}

function rankedRow({ rank, id, label, score, drivers }: ExplainedRow, { about }: Report): Html {
  const text =
    typeof label === "boolean" ? (label ? "yes" : "no") : clipped(String(label ?? "no label"));
  return html`<tr><td>${rank}</td><th scope="row">${clipped(id, LONGEST_ID)}</th>
<td data-label="${clipped(about.target)}: ">${label === about.positive ? html`<b class="accent">▲&nbsp;${text}</b>` : text}</td>
<td><span class="gauge">${bar(score)}<span>${fixed(score, 2)}</span></span></td>
<td>${drivers.map((driver) => html`<div><span>${signed(driver.effect, 2)}</span> <span>${breakable(driver.feature)}: <i>${driverValue(driver)}</i></span></div>`)}</td></tr>\n`;
}

function ranking(report: Report): Html {
  const header = [
    "Rank",
    "Name",
    `Known ${clipped(report.about.target)}`,
    "Score",
    "Moved most by",
  ];
  return html`<p class="caution">${disclaimer(report)}</p>
${paragraphs(rankingText(report))}<p class="aside">${listingText(report)}</p>
<table class="ranking"><thead><tr>${header.map((title) => html`<th scope="col">${title}</th>`)}</tr></thead>
<tbody>${report.ranking.rows.map((row) => rankedRow(row, report))}</tbody></table>`;
}

function method(report: Report): Html {
  return html`<dl>${methodFacts(report).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}
<dt>To repeat it</dt><dd><code>${report.method.command}</code></dd></dl>`;
}

/** All that follows the answer, in order. */
export function sectionsOf(report: Report, parts?: PageParts): Section[] {
  return [
    { id: "data", title: "The data", body: data(report) },
    { id: "features", title: "Features", body: features(report, parts?.features ?? null) },
    ...(parts ? [parts.section] : []),
    { id: "honest", title: "The honest estimate", body: honest(report, parts?.honest ?? null) },
    { id: "ranking", title: report.about.rankingTitle, body: ranking(report) },
    { id: "method", title: "Method", body: method(report) },
  ];
}
