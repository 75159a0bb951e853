import { SepalError } from "@sepal/linalg";
import type { TrainingSet } from "../data/training-set.js";
import type { TransformerSet } from "../transform/transformer.js";

export function requireTarget(step: string, data: TransformerSet): TrainingSet {
  if (data.task) return data as TrainingSet;
  throw new SepalError("invalid-input", `${step} needs the target: call fit(X, y).`);
}
