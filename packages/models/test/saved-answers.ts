import type { FittedTransformer, Model, RegressionModel } from "@sepal/models";

/** What the fixture of a saved model records of it. */
export function answersOf(
  fitted: Model | RegressionModel | FittedTransformer,
  query: object[],
): { labels?: unknown[]; values: unknown[] } {
  if ("predictProba" in fitted) {
    return { labels: fitted.predict(query), values: fitted.predictProba(query).toArray() };
  }
  if ("predict" in fitted) return { values: fitted.predict(query) };
  return { values: fitted.transformToFrame(query).columns.map(({ values }) => [...values]) };
}
