import { SepalError, show } from "@sepal/linalg";

/** What `--model` takes. The list is apart from the models so that `--help` need not load them. */
export const MODEL_NAMES = [
  "randomForest",
  "extraTrees",
  "gradientBoosting",
  "adaBoost",
  "decisionTree",
  "logisticRegression",
  "mlp",
  "kNeighbors",
  "gaussianNB",
  "baseline",
] as const;

export type ModelName = (typeof MODEL_NAMES)[number];

const SHORT_NAMES = new Map<string, ModelName>([
  ["forest", "randomForest"],
  ["boosting", "gradientBoosting"],
  ["tree", "decisionTree"],
  ["logistic", "logisticRegression"],
  ["knn", "kNeighbors"],
  ["bayes", "gaussianNB"],
]);

/** Lower-case letters and digits, so that `random-forest` and `RandomForest` are one name. */
export function bareName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

export function modelNameParser(names: readonly string[]): (text: string) => string {
  return (text) => {
    const bare = bareName(text);
    const name = names.find((known) => bareName(known) === bare) ?? SHORT_NAMES.get(bare);
    if (name) return name;
    throw new SepalError(
      "invalid-option",
      `There is no model ${show(text)}. --model takes ${names.join(", ")}.`,
    );
  };
}
