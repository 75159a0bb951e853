import type { Table } from "@sepal/datasets";
import { type ColumnChange, drift } from "@sepal/eval";
import { Random, SepalError, show, showList } from "@sepal/linalg";
import type { Model, Predictor } from "@sepal/models";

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

/** A cell may be unreadable because its column is swapped with one of another kind. */
export async function swapBehind(
  error: unknown,
  model: Predictor,
  readAsItComes: () => Promise<Table>,
): Promise<SepalError | undefined> {
  if (!(error instanceof SepalError && error.details.rows && model.metadata.profile)) return;
  const changes = await readAsItComes()
    .then((file) => changesIn(model, file))
    .catch(() => null);
  const refused = error.details.columns?.[0];
  const other = changes?.find(({ column }) => column === refused)?.swappedWith;
  if (refused === undefined || other === undefined) return;
  return new SepalError(
    "invalid-input",
    `${show(refused)} looks swapped with ${show(other)}: each has the values that the other had in training. Exchange their names in the header.`,
    { columns: [refused, other], cause: error },
  );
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

/** One row is too few for most checks, so it is held to the training range as `predictOne` holds it. */
export function farValueWarnings(model: Predictor, row: Table): string[] {
  const { notes } = (model as Model).predictOne(row.toRecords()[0]);
  return notes.filter(({ kind }) => kind === "out-of-range").map(({ message }) => message);
}
