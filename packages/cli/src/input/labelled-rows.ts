// Reads a file that has the true answers, for a saved model.
import type { Table } from "@sepal/datasets";
import { type Column, type Message, SepalError, show, showList } from "@sepal/linalg";
import type { TestFlags } from "../flags/flags.js";
import { readOptionsOf } from "../flags/read-flags.js";
import { holdsTarget } from "../tasks/answers.js";
import { TASKS } from "../tasks/index.js";
import { checkHas, lacking, type ModelRows, readModelRows } from "./model-rows.js";
import type { SavedModel } from "./saved-model.js";
import type { Source } from "./source.js";

/** The rows, and the column that `--target` names, or the model does, or that alone could be it. */
export async function readLabelled(
  source: Source,
  saved: SavedModel,
  flags: TestFlags,
): Promise<{ X: Table; target: Column; notes: Message[] }> {
  const { model } = saved;
  const task = TASKS[model.spec.task.name];

  const read = (name?: string): Promise<ModelRows> =>
    readModelRows(
      source,
      saved,
      readOptionsOf(flags),
      name === undefined ? undefined : [task.targetColumn(model, name)],
    );

  const known = flags.target ?? model.metadata.target?.name;
  let rows = await read(known);
  if (rows.X.rowCount === 0) throw new SepalError("invalid-input", "The file has no rows of data.");
  const candidates = flags.target === undefined ? rows.others : rows.file.columns;
  if (known !== undefined && lacking([known], candidates).length === 0) {
    return { X: rows.X, target: rows.file.select(known).columns[0], notes: [] };
  }
  if (flags.target !== undefined) checkHas(rows.file, [flags.target]);
  if (known !== undefined) rows = await read();
  const found = rows.others.filter((column) => holdsTarget(model, column, rows.file));
  if (found.length !== 1) {
    const absent = known === undefined ? "" : `The file has no column ${show(known)}. `;
    const doubt =
      found.length === 0
        ? "No column holds what the model predicts"
        : `The target could be in any of ${showList(found.map(({ name }) => name))}`;
    throw new SepalError(
      "missing-column",
      `${absent}${doubt}. Name its column with --target, or use predict if the file has none.`,
    );
  }
  const { name } = found[0];
  const { X, file } = await read(name);
  const note = `The target is taken from ${show(name)}. --target names another.`;
  return { X, target: file.select(name).columns[0], notes: [[note]] };
}
