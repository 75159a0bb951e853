// Rankings of the columns on the whole table. They describe it, and no honest estimate uses them.
import { autoPrepare, decisionTree, pipeline, selectKBest } from "@sepal/models";
import type { Sample } from "../input/input.js";
import type { FeatureRanking, FeatureScore } from "../report.js";

export function rankFeatures(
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
  const byColumn = new Map<string, FeatureScore>();
  // A column that becomes several, as text does, has the best of their F scores.
  prepared.origins.forEach((name, col) => {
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
