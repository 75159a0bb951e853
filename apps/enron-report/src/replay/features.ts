// The study's rankings of the columns. They see the whole table, and no honest estimate uses them.
import { type FeatureRanking, fScoresOf, type Sample } from "@sepal/cli/report";
import { decisionTree } from "@sepal/models";

export function rankFeatures(
  title: string,
  sample: Sample,
  seed: number,
  published?: Readonly<Record<string, number>>,
): FeatureRanking {
  const { X, y } = sample;
  const fScores = fScoresOf(sample);
  const { featureImportances } = decisionTree({ seed }).fit(X, y);
  const features = X.columnNames.map((name, col) => ({
    name,
    fScore: fScores.get(name) ?? Number.NaN,
    importance: featureImportances[col],
    publishedImportance: published?.[name],
  }));
  // A constant column has no F score, and comes last.
  features.sort((a, b) => (b.fScore || 0) - (a.fScore || 0));
  return { title, rows: y.length, features };
}
