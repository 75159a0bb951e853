// Rankings of the columns on the whole table. They describe it, and no honest estimate uses them.
import type { Table } from "@sepal/datasets";
import { autoPrepare, decisionTree, pipeline, selectKBest } from "@sepal/models";
import type { FeatureRanking, FeatureScore } from "../report.js";
import { inNameOrder, withAnyValue } from "../study/rows.js";
import type { Replay, Study } from "../study/study.js";
import { labelledRows, type Sample, sampleOf } from "./context.js";

/** The table as the replayed study had it: gaps are 0, and so is a ratio that lacks either side. */
export function asPublished(table: Table, { ratio }: Replay): Table {
  return table
    .fill(0)
    .derive(ratio.name, (row) =>
      row[ratio.to] ? Number(row[ratio.of]) / Number(row[ratio.to]) : 0,
    );
}

function rank(
  title: string,
  { X, y }: Sample,
  seed: number,
  published?: Readonly<Record<string, number>>,
): FeatureRanking {
  const model = pipeline(autoPrepare(), selectKBest({ k: "all" }), decisionTree({ seed })).fit(
    X,
    y,
  );
  const [prepared, { scores }] = model.steps;
  const { featureImportances } = model.final;
  const own = new Set(X.columnNames);
  const byColumn = new Map<string, FeatureScore>();
  // A text column becomes indicators named `column=category`. It has the best of their F scores.
  prepared.transformToFrame(X.take([0])).columns.forEach(({ name: output }, col) => {
    let name = output;
    while (!own.has(name) && name.includes("=")) name = name.slice(0, name.lastIndexOf("="));
    const earlier = byColumn.get(name);
    byColumn.set(name, {
      name,
      fScore: earlier && !(scores[col] > earlier.fScore) ? earlier.fScore : scores[col],
      importance: (earlier?.importance ?? 0) + featureImportances[col],
      publishedImportance: published?.[name],
    });
  });
  const features = [...byColumn.values()];
  // A constant column has no F score, and comes last.
  features.sort((a, b) => (b.fScore || 0) - (a.fScore || 0));
  return { title, rows: y.length, features };
}

export function rankFeatures(study: Study, seed: number): FeatureRanking[] {
  const { replay, names } = study;
  if (!replay) return [rank("The columns in use", sampleOf(study, labelledRows(study)), seed)];
  const table = asPublished(study.table, replay);
  return replay.rankings.map(({ title, features, dropRows, publishedImportances }) => {
    const rows = withAnyValue(table, inNameOrder(names, dropRows), features);
    const sample = sampleOf(study, rows, table.select(...features));
    return rank(title, sample, seed, replay.isPublished ? publishedImportances : undefined);
  });
}
