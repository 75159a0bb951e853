import type { ClassificationReport, ClassScores, ConfusionMatrix } from "../metrics/confusion.js";
import { formatTable, type TableCell, type TableOptions } from "./table.js";

/** A line for each true class, and a column for each predicted one. */
export function formatConfusionMatrix({ classes, counts }: ConfusionMatrix): string {
  const names = classes.map(String);
  return formatTable(
    counts.map((row, code) => [names[code], ...row]),
    { header: ["actual \\ predicted", ...names], align: ["left"] },
  );
}

/** A line for each class, then the accuracy and the two averages. */
export function formatClassificationReport(
  { perClass, accuracy, macro, weighted }: ClassificationReport,
  { digits = 3 }: Pick<TableOptions, "digits"> = {},
): string {
  const line = (name: string, { precision, recall, f1, support }: ClassScores): TableCell[] => [
    name,
    ...[precision, recall, f1].map((score) => score.toFixed(digits)),
    support,
  ];
  return formatTable(
    [
      ...perClass.map((scores) => line(String(scores.label), scores)),
      [],
      ["accuracy", null, null, accuracy.toFixed(digits), macro.support],
      line("macro average", macro),
      line("weighted average", weighted),
    ],
    { header: ["class", "precision", "recall", "f1", "support"], digits },
  );
}
