// The replay, for the terminal and for the page.
import * as Plot from "@observablehq/plot";
import {
  chart,
  dots,
  figure,
  type Html,
  html,
  type PageParts,
  pair,
  paragraphs,
  type Report,
  SERIES,
  SHARE,
  table,
  text,
} from "@sepal/cli/report";
import type { ReplayedStudy, Run } from "./results.js";
import {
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

export function replayAsText(
  report: Report,
  replay: readonly Run[],
  study: ReplayedStudy,
): string[] {
  return [
    text.paragraph(ratioText(report, study)),
    text.heading(replayTitle(study)),
    ...text.paragraphs(...replayText(report, replay, study)),
    ...study.groups.map(({ title }) => {
      const runs = runsIn(replay, title);
      return text.table(runsView(runs), `${title}. ${groupCaption(runs)}`);
    }),
    text.paragraph(gridsText(study)),
    ...study.grids.map((grid) => text.table(gridView(grid), gridTitle(grid))),
    text.paragraph(shortcutsText(study)),
    text.table(shortcutsView(study)),
  ];
}

function sweepChart(runs: readonly Run[], option: string): Html {
  const x = (run: Run): string => String(run.options[option]);
  const published = runs.filter((run) => run.published);
  const measures = [
    { name: "precision", ours: SERIES.accent, theirs: SERIES.accentOpen },
    { name: "recall", ours: SERIES.second, theirs: SERIES.secondOpen },
  ] as const;
  const legend = measures.flatMap(({ name, ours, theirs }) => [
    [ours, name] as const,
    ...(published.length > 0 ? [[theirs, "published"] as const] : []),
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

function replaySection(report: Report, replay: readonly Run[], study: ReplayedStudy): Html {
  const groups = study.groups.map(({ title, sweeps }) => {
    const runs = runsIn(replay, title);
    const body = [sweeps ? sweepChart(runs, sweeps) : null, table(runsView(runs))];
    return { sweeps, figure: figure(`${title}.`, groupCaption(runs), body) };
  });
  return html`${paragraphs(...replayText(report, replay, study))}
${pair(groups.map(({ sweeps, figure }) => !sweeps && figure))}
<h3>The grids, by accuracy and by F1</h3>${paragraphs(gridsText(study))}
${pair(study.grids.map((grid) => figure(gridTitle(grid), "", table(gridView(grid)))))}
<h3>The sweeps</h3>${pair(groups.map(({ sweeps, figure }) => !!sweeps && figure))}`;
}

export function replayAsPage(
  report: Report,
  replay: readonly Run[],
  study: ReplayedStudy,
): PageParts {
  return {
    section: {
      id: "replay",
      title: replayTitle(study),
      body: replaySection(report, replay, study),
    },
    features: html`<h3>What ${study.ratio.name} adds</h3>${pair(paragraphs(ratioText(report, study)), table(ratioView(study)))}`,
    honest: html`<h3>What the study's shortcuts added</h3>${paragraphs(shortcutsText(study))}${table(shortcutsView(study))}`,
  };
}
