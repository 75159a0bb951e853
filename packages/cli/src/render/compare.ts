import { formatTable } from "@sepal/eval";
import type { CompareResult } from "../results.js";
import { heading } from "./heading.js";
import { percent, percentRange } from "./percent.js";

export function compareText(result: CompareResult): string[] {
  const { models, failed, folds, seed } = result;
  const rows = models.map(({ model, accuracy, interval, balancedAccuracy, macroF1, logLoss }) => [
    model === "baseline" ? "baseline (majority)" : model,
    percent(accuracy),
    percentRange(interval),
    percent(balancedAccuracy),
    macroF1.toFixed(3),
    logLoss.toFixed(3),
  ]);
  return [
    heading(result, result.rows, ["Folds", `${folds}, stratified and shuffled, seed ${seed}`]),
    formatTable(rows, {
      header: ["model", "accuracy", "95% interval", "balanced", "macro F1", "log loss"],
    }),
    failed.map(({ model, reason }) => `${model} could not be fitted. ${reason}`).join("\n"),
  ];
}
