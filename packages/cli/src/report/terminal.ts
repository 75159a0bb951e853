// The report as text. The answer comes last, where a terminal leaves it in view.
import type { Analysis } from "./analysis/analyse.js";
import type { Report } from "./report.js";
import { bullets, heading, paragraph, paragraphs, table } from "./text-blocks.js";
import {
  answerText,
  answerView,
  cautions,
  FICTION,
  headline,
  modelText,
  reservations,
} from "./wording/answer.js";
import {
  auditText,
  dataText,
  featuresCaption,
  featuresView,
  missingText,
  missingView,
} from "./wording/data.js";
import { clipped, fixed, type View } from "./wording/format.js";
import { candidatesText, candidatesView, controlText, honestText } from "./wording/honest.js";
import { disclaimer, driverText, rankingText } from "./wording/ranking.js";

const SHOWN_ROWS = 10;

function topRows({ ranking, about }: Report): View {
  return {
    header: ["Rank", "Id", about.target, "Score", "Moved most by"],
    rows: ranking.rows
      .slice(0, SHOWN_ROWS)
      .map(({ rank, id, label, score, drivers }) => [
        String(rank),
        clipped(id),
        String(label ?? "no label"),
        fixed(score, 2),
        drivers.slice(0, 2).map(driverText).join(", "),
      ]),
  };
}

export function renderText({ report, supplement }: Analysis): string {
  const { about, data, features } = report;
  const fiction = about.isFictional ? FICTION : "";
  return [
    heading(about.title, "#"),
    fiction,
    heading("The data"),
    paragraph(dataText(report)),
    bullets([...data.notes, ...auditText(report)]),
    table(missingView(report), missingText(report)),
    heading("Features"),
    ...features.map((ranking) => table(featuresView(ranking), featuresCaption(ranking))),
    ...(supplement?.text(report) ?? []),
    heading("The honest estimate"),
    ...paragraphs(...honestText(report)),
    table(candidatesView(report), candidatesText(report)),
    paragraph(controlText(report)),
    bullets(report.honest.warnings),
    heading(about.rankingTitle),
    ...paragraphs(rankingText(report), disclaimer(report)),
    table(topRows(report)),
    heading("The answer"),
    fiction,
    paragraph(`${headline(report)} ${modelText(report)}`),
    bullets(cautions(report), "Caution: "),
    ...paragraphs(...answerText(report)),
    table(answerView(report)),
    paragraph(reservations(report)),
  ]
    .filter(Boolean)
    .join("\n\n");
}
