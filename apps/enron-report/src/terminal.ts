// The report as text. The answer comes last, where a terminal leaves it in view.
import { formatTable } from "@sepal/eval";
import { printable } from "@sepal/linalg";
import type { ReplayedStudy, Report } from "./report.js";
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
  gapsText,
  gapsView,
  ratioText,
} from "./wording/data.js";
import { type Cell, clipped, fixed, type View } from "./wording/format.js";
import { candidatesText, candidatesView, controlText, honestText } from "./wording/honest.js";
import { disclaimer, driverText, rankingText } from "./wording/ranking.js";
import {
  gridsText,
  gridTitle,
  gridView,
  groupCaption,
  replayText,
  replayTitle,
  runsIn,
  runsView,
  shortcutsText,
  shortcutsView,
} from "./wording/replay.js";

const WIDTH = 96;
const SHOWN_ROWS = 10;

function paragraph(text: string, bullet = "", width = WIDTH): string {
  const lines =
    printable(text).match(
      new RegExp(String.raw`\S.{0,${width - bullet.length - 1}}(?=\s|$)|\S+`, "g"),
    ) ?? [];
  return bullet + lines.join(`\n${" ".repeat(bullet.length)}`);
}

function paragraphs(...texts: string[]): string[] {
  return texts.map((text) => paragraph(text));
}

function bullets(texts: readonly string[], bullet = "- "): string {
  return texts.map((text) => paragraph(text, bullet)).join("\n");
}

function heading(text: string, rule = "="): string {
  const title = printable(text);
  return `${title}\n${rule.repeat(Math.min(WIDTH, title.length))}`;
}

function cellText(cell: Cell): string {
  if (typeof cell === "string") return cell;
  return cell.note ? `${cell.text} (${cell.note})` : cell.text;
}

/** A long note on a row's title goes on a line of its own, so that the table stays narrow. */
function table({ header, rows }: View, title?: string): string {
  if (rows.length === 0) return "";
  const lines = rows.flatMap(([first, ...rest]) => {
    const others = rest.map(cellText);
    if (typeof first === "string" || cellText(first).length <= WIDTH / 2)
      return [[cellText(first), ...others]];
    return [
      [first.text, ...others],
      ...paragraph(first.note ?? "", "  ", WIDTH / 2)
        .split("\n")
        .map((line) => [line]),
    ];
  });
  return (title ? `${paragraph(title)}\n` : "") + formatTable(lines, { header });
}

function replayed(report: Report, study: ReplayedStudy): string[] {
  return [
    paragraph(ratioText(report, study)),
    heading(replayTitle(study)),
    ...paragraphs(...replayText(report, study)),
    ...study.groups.map(({ title }) => {
      const runs = runsIn(report, title);
      return table(runsView(runs), `${title}. ${groupCaption(runs)}`);
    }),
    paragraph(gridsText(study)),
    ...study.grids.map((grid) => table(gridView(grid), gridTitle(grid))),
    paragraph(shortcutsText(study)),
    table(shortcutsView(study)),
  ];
}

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

export function renderText(report: Report): string {
  const { about, data, features, study } = report;
  const fiction = about.isFictional ? FICTION : "";
  return [
    heading(about.title, "#"),
    fiction,
    heading("The data"),
    paragraph(dataText(report)),
    bullets([...data.notes, ...auditText(report)]),
    table(gapsView(report), gapsText(report)),
    heading("Features"),
    ...features.map((ranking) => table(featuresView(ranking), featuresCaption(ranking))),
    ...(study ? replayed(report, study) : []),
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
