// Apart from the recipes, so that a program can list the names without loading the models.

export const MODEL_NAMES = [
  "randomForest",
  "extraTrees",
  "gradientBoosting",
  "adaBoost",
  "decisionTree",
  "logisticRegression",
  "linearRegression",
  "ridge",
  "elasticNet",
  "mlp",
  "kNeighbors",
  "gaussianNB",
  "baseline",
] as const;

/** One name serves both tasks: for a number, `randomForest` is `randomForestRegressor`. */
export type ModelName = (typeof MODEL_NAMES)[number];

const SHORT_NAMES = new Map<string, ModelName>([
  ["forest", "randomForest"],
  ["boosting", "gradientBoosting"],
  ["tree", "decisionTree"],
  ["logistic", "logisticRegression"],
  ["linear", "linearRegression"],
  ["knn", "kNeighbors"],
  ["bayes", "gaussianNB"],
]);

/** The model that a text names, in any case and punctuation: `random-forest`, `forest`, `RandomForestRegressor`. */
export function findModelName(text: string): ModelName | undefined {
  const bare = text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/(?:regressor|classifier)$/, "");
  return MODEL_NAMES.find((name) => name.toLowerCase() === bare) ?? SHORT_NAMES.get(bare);
}
