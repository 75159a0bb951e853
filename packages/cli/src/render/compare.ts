import { formatTable } from "@sepal/eval";
import type { CompareResult } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { heading, splitRule } from "./heading.js";

export function comparisonText(result: CompareResult): string[] {
  const { models, failed, folds } = result;
  const task = TASKS[result.task];
  const measures = [...new Set([result.metric, ...task.usual])].map(
    (key) => [key, task.measures[key]] as const,
  );
  const [[, first]] = measures;
  const rows = models.map((scores) => {
    const { model, interval } = scores;
    const range = [interval.low, interval.high]
      .map((end) => first.format(end, result))
      .join(" to ");
    const figures = measures.map(([key, { format }]) => format(Number(scores[key]), result));
    return [
      model === "baseline" ? `baseline (${task.baseline})` : model,
      ...figures.toSpliced(1, 0, range),
    ];
  });
  const titles = measures.map(([, { title }]) => title).toSpliced(1, 0, "95% interval");
  return [
    heading(result, result.rows, ["Folds", `${folds}, ${splitRule(result)}`]),
    formatTable(rows, {
      header: ["model", ...titles],
      align: ["left", ...titles.map(() => "right" as const)],
    }),
    failed.map(({ model, reason }) => `${model} could not be fitted. ${reason}`).join("\n"),
  ];
}
