import type { Table } from "@sepal/datasets";
import { type ColumnChange, drift } from "@sepal/eval";
import { Random, show, showList } from "@sepal/linalg";
import type { Predictor } from "@sepal/models";

/** `drift` looks at no more rows than this, so no more are converted for it. */
const MOST_ROWS = 20_000;
/** More warnings would hide the result. */
const MOST_WARNINGS = 5;

/** The columns that changed since training, or null if the model has no profile to tell by. */
export function changesIn(model: Predictor, X: Table): ColumnChange[] | null {
  if (!model.metadata.profile) return null;
  if (X.rowCount <= MOST_ROWS) return drift(model, X).changes;
  const rows = new Random(0).permutation(X.rowCount).slice(0, MOST_ROWS);
  return drift(model, X.take(rows)).changes;
}

function reliance({ importance }: ColumnChange): string {
  return importance < 0.01
    ? "The model hardly leans on it."
    : `It has ${Math.round(100 * importance)}% of the influence on the model's answers.`;
}

export function driftWarnings(changes?: readonly ColumnChange[] | null): string[] {
  const rest = changes?.slice(MOST_WARNINGS) ?? [];
  return (changes ?? [])
    .slice(0, MOST_WARNINGS)
    .map((change) => `${show(change.column)} has changed. ${change.message} ${reliance(change)}`)
    .concat(rest.length > 0 ? `Also changed: ${showList(rest.map(({ column }) => column))}.` : []);
}
