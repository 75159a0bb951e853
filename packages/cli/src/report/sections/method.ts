// The method, with the detail folded away.
import { show } from "@sepal/linalg";
import { count } from "../../terminal/output.js";
import { type Block, type Cell, drawn, figure, fold, list, pair, table } from "../blocks.js";
import { capital, cellText, fixed, percent, whole } from "../format.js";
import { scatterChart } from "../page/charts.js";
import type { FeatureRanking, Report } from "../report.js";
import { taskOf } from "../tasks/index.js";

const SHOWN_COLUMNS = 40;

function share(value: number): Cell {
  return { text: percent(value), bar: value };
}

function firstOf(total: number): string {
  return total > SHOWN_COLUMNS ? ` The first ${SHOWN_COLUMNS} of ${whole(total)} are shown.` : "";
}

export function featuresFigure({ title, rows, features }: FeatureRanking): Block {
  const shown = features.slice(0, SHOWN_COLUMNS);
  const hasScores = shown.some(({ fScore }) => !Number.isNaN(fScore));
  const hasPublished = shown.some(({ publishedImportance }) => publishedImportance !== undefined);
  return figure(
    `${title}.`,
    `${hasScores ? `F scores are on ${count(rows, "row")}.` : ""}${firstOf(features.length)}`,
    table({
      header: [
        "Column",
        ...(hasScores ? ["F score"] : []),
        "Importance",
        ...(hasPublished ? ["Published importance"] : []),
      ],
      rows: shown.map(({ name, fScore, importance, publishedImportance: published }) => [
        name,
        ...(hasScores ? [fixed(fScore, 2)] : []),
        { text: fixed(importance), bar: importance },
        ...(hasPublished ? [published === undefined ? "" : fixed(published)] : []),
      ]),
    }),
  );
}

function missingValues({ data: { columns, kept, positives }, about }: Report): Block {
  const incomplete = columns.filter(({ gaps }) => gaps > 0).sort((a, b) => b.gaps - a.gaps);
  const hasClass = about.positive !== null;
  const rows = incomplete
    .slice(0, SHOWN_COLUMNS)
    .map(({ name, gaps, positiveGaps }) => [
      name,
      whole(gaps),
      share(gaps / kept),
      ...(hasClass ? [share(positiveGaps / positives)] : []),
    ]);
  const header = [
    "Column",
    "Missing",
    "Share of all",
    ...(hasClass ? [`Share of ${about.positiveNoun[1]}`] : []),
  ];
  return (
    rows.length > 0 && [
      `Values are missing in ${count(incomplete.length, "column")}.${firstOf(incomplete.length)}`,
      table({ header, rows }),
    ]
  );
}

function scatters({ data: { scatter }, about }: Report): Block {
  if (!scatter) return null;
  const { x, y, rows, points } = scatter;
  const names = {
    positive: about.positiveNoun[1],
    negative: "others",
    unlabelled: "no label",
    removed: "removed",
  };
  const kept = points.filter(({ group }) => group !== "removed");
  const sample = points.length < rows ? `A sample of the ${whole(rows)}` : `The ${whole(rows)}`;
  const draw = (title: string, shown: typeof points): Block =>
    figure(
      title,
      "",
      drawn(() => scatterChart({ ...scatter, points: shown }, names)),
    );
  return fold(
    `${y} against ${x}`,
    kept.length < points.length
      ? pair(draw("Before cleaning", points), draw("After cleaning", kept))
      : pair(draw(`${sample} rows that have both`, points)),
  );
}

function facts({ method }: Report): Block {
  const { file, sha256, credit, seed, versions, command } = method;
  const rows = [
    ["Data", file],
    ["SHA-256", sha256],
    ["Credit", credit],
    ["Seed", String(seed)],
    ["Versions", `Sepal ${versions.sepal}, Node ${versions.node}`],
    ["To repeat it", command],
  ].filter((fact): fact is string[] => fact[1] !== null);
  return table({ header: [], rows }, "words");
}

export function method(report: Report): Block {
  const { honest, about, data, earlier } = report;
  const { laterRows } = honest;
  const candidates = honest.candidates.map((own) => [capital(own.name), share(own.share)]);
  return [
    `The model is ${honest.model}.`,
    honest.description,
    honest.isGrouped &&
      "Rows that belong together stay on one side of every split, and are resampled together.",
    laterRows &&
      `A trial model's ${laterRows.metric} is ${cellText(laterRows.later)} on the latest rows by ${show(laterRows.column)}, and ${cellText(laterRows.shuffled)} on shuffled rows.`,
    fold("The usual metrics", taskOf(about).metrics(report)),
    fold(
      "The candidates",
      table({ header: ["Candidate", earlier ? "Splits won" : "Weight"], rows: candidates }),
    ),
    !earlier &&
      fold(
        "Every column's weight",
        "Importance is a column's share of how far this model's answers move when each column is shuffled in turn.",
        about.positive !== null &&
          "The F score measures how far apart the classes lie in that column alone.",
        report.features.map(featuresFigure),
      ),
    fold("Missing values", missingValues(report)),
    scatters(report),
    fold("Notes from reading and fitting", list([...data.notes, ...honest.warnings])),
    facts(report),
  ];
}
