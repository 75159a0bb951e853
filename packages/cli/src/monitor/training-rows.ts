import type { Table } from "@sepal/datasets";
import type { Predictor } from "@sepal/models";
import { shareOfTrainingRows } from "@sepal/models/internal";

/** A few rows of a new file may equal training rows by chance. */
const NOTABLE_SHARE = 0.1;

export function trainingRowsWarning(model: Predictor, X: Table): string[] {
  const share = shareOfTrainingRows(model, X);
  if (!(share >= NOTABLE_SHARE)) return [];
  const which = share === 1 ? "These are" : `About ${Math.round(100 * share)}% of these are`;
  return [
    `${which} the model's training rows, so this score flatters it. Test on rows that it has not seen, or go by the score that train printed.`,
  ];
}
