import { type ReadOptions, readTable, Table } from "@sepal/datasets";
import { findColumns, looseName, SepalError, show, showList } from "@sepal/linalg";
import type { Model } from "@sepal/models";
import type { ReadFlags } from "../flags/read-flags.js";
import { featureList } from "../render/feature-list.js";
import { count } from "../terminal/output.js";
import { kindsOf } from "./model-rows.js";
import { checkFinite } from "./to-problem.js";

const PAIR = /^([^=]*)=(.*)$/s;

function byName(pairs: readonly string[], names: readonly string[]): Map<string, string> {
  const cells = new Map<string, string>();
  for (const pair of pairs) {
    const [, typed, value] = PAIR.exec(pair) ?? [];
    if (typed === undefined) {
      throw new SepalError(
        "invalid-input",
        `The value ${show(pair)} has no name. Write all values as name=value, or none.`,
      );
    }
    const name = names[findColumns(names, [typed])[0]];
    if (cells.has(name)) throw new SepalError("invalid-input", `${show(name)} is given twice.`);
    cells.set(name, value);
  }
  return cells;
}

function byPosition(typed: readonly string[], names: readonly string[]): Map<string, string> {
  // A row that was pasted from a file or from code keeps its commas.
  const values =
    typed.length === 1 && names.length > 1
      ? typed[0].split(",")
      : typed.map((value) => value.replace(/,$/, ""));
  if (values.length === names.length) return new Map(names.map((name, j) => [name, values[j]]));
  throw new SepalError(
    "shape-mismatch",
    `The model takes ${count(names.length, "value")}, not ${values.length}: ${featureList(names)}. Write NA for a gap, or use name=value.`,
  );
}

async function readRecord(record: object, options: ReadOptions): Promise<Table> {
  try {
    return await readTable(Buffer.from(JSON.stringify([record])), { ...options, format: "json" });
  } catch (error) {
    if (!(error instanceof SepalError)) throw error;
    // The user wrote no records.
    throw new SepalError(error.code, error.message.replace(" in record 1", ""), { cause: error });
  }
}

/** The row that values on the command line make. Each is read as a cell of a file would be. */
export async function readTypedRow(
  model: Model,
  values: readonly string[],
  options: ReadFlags,
): Promise<Table> {
  const names = model.columns.map(({ name }) => name);
  const startsWithName = (value: string): boolean =>
    names.some((name) => looseName(value).startsWith(`${looseName(name)}=`));
  const areNamed = values.some(startsWithName) || values.every((value) => PAIR.test(value));
  const cells = (areNamed ? byName : byPosition)(values, names);
  const record = Object.fromEntries(names.map((name) => [name, cells.get(name) ?? null]));
  const row = await readRecord(record, { ...options, kinds: kindsOf(model.columns) });
  checkFinite(row.columns);
  const omitted = names.filter((name) => !cells.has(name));
  const warnings = omitted.length > 0 ? [`Not given, and so gaps: ${showList(omitted)}.`] : [];
  return new Table(row, { warnings });
}
