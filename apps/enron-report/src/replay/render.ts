// The replay's section of the report.
import * as Plot from "@observablehq/plot";
import {
  type Block,
  chart,
  dots,
  drawn,
  featuresFigure,
  figure,
  fold,
  type Html,
  heading,
  pair,
  type Report,
  SERIES,
  type Section,
  SHARE,
  table,
} from "@sepal/cli/report";
import type { ReplayedStudy, Run } from "./results.js";
import {
  chosenText,
  gridsText,
  gridTitle,
  gridView,
  groupCaption,
  ratioText,
  ratioView,
  replayText,
  replayTitle,
  runsIn,
  runsView,
  shortcutsText,
  shortcutsView,
} from "./wording.js";

function sweepChart(runs: readonly Run[], option: string): Html {
  const x = (run: Run): string => String(run.options[option]);
  const published = runs.filter((run) => run.published);
  const measures = [
    { name: "precision", ours: SERIES.accent, theirs: SERIES.accentOpen },
    { name: "recall", ours: SERIES.second, theirs: SERIES.secondOpen },
  ] as const;
  const legend = measures.flatMap(({ name, ours, theirs }) => [
    [ours, `our ${name}`] as const,
    ...(published.length > 0 ? [[theirs, `published ${name}`] as const] : []),
  ]);
  return chart(`Precision and recall by ${option}`, legend, {
    x: { type: "point", domain: runs.map(x), label: option },
    y: { ...SHARE, label: "Score" },
    marks: measures.flatMap(({ name, ours, theirs }) => [
      Plot.line(runs, { x, y: name, stroke: `var(--${ours.tone})` }),
      dots(runs, ours, { x, y: name }),
      dots(published, theirs, { x, y: (run: Run) => run.published?.[name], r: 6.5 }),
    ]),
  });
}

export function replaySection(
  report: Report,
  replay: readonly Run[],
  study: ReplayedStudy,
): Section {
  const groups = (isSweep: boolean): Block[] =>
    study.groups
      .filter(({ sweeps }) => Boolean(sweeps) === isSweep)
      .map(({ title, sweeps }) => {
        const runs = runsIn(replay, title);
        const picture = !!sweeps && drawn(() => sweepChart(runs, sweeps));
        return figure(`${title}.`, groupCaption(runs), picture, table(runsView(runs)));
      });
  const body = [
    chosenText(replay, study),
    table(runsView(replay.filter(({ id }) => id === study.chosen.id))),
    heading("What the study's shortcuts added to that"),
    shortcutsText(study),
    table(shortcutsView(study)),
    fold("Every run", replayText(report, study), groups(false)),
    fold("The sweeps", groups(true)),
    fold(
      "The grids, by accuracy and by F1",
      gridsText(study),
      pair(...study.grids.map((grid) => figure(gridTitle(grid), "", table(gridView(grid))))),
    ),
    fold(
      "The study's rankings of the columns",
      "The F score measures how far apart the two classes lie in one column alone. Importance is a column's share of the work in one decision tree, which is not the model of this report.",
      pair(...report.features.map(featuresFigure)),
    ),
    fold(`What ${study.ratio.name} adds`, ratioText(report, study), table(ratioView(study))),
  ];
  return { id: "replay", title: replayTitle(study), body };
}
