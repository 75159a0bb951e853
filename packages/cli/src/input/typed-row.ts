import { type ReadOptions, readTable, Table } from "@sepal/datasets";
import { checkFinite } from "@sepal/eval";
import { findColumns, looseColumnName, SepalError, show, showList } from "@sepal/linalg";
import type { Predictor } from "@sepal/models";
import { featureList } from "../render/feature-list.js";
import { count } from "../terminal/output.js";
import { layoutsOf } from "./layouts.js";

const SEPARATORS = ["\t", ";", ","];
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

function byPosition(typed: readonly string[], model: Predictor): Map<string, string> {
  // A row that was pasted from a file or from code keeps its separators.
  const readings = [
    typed.map((value) => value.replace(/,$/, "")),
    ...(typed.length === 1 ? SEPARATORS.map((separator) => typed[0].split(separator)) : []),
  ];
  for (const layout of layoutsOf(model)) {
    const values = readings.find(({ length }) => length === layout.length);
    if (values) return new Map(layout.map(({ name }, j) => [name, values[j]]));
  }
  const { usedColumns } = model;
  const given = Math.max(...readings.map(({ length }) => length));
  throw new SepalError(
    "shape-mismatch",
    `The model takes ${count(usedColumns.length, "value")}, not ${given}: ${featureList(usedColumns)}. Write NA for a missing value, or use name=value.`,
  );
}

/** The row that values on the command line make. Each is read as a cell of a file would be. */
export async function readTypedRow(
  model: Predictor,
  values: readonly string[],
  options: ReadOptions,
): Promise<Table> {
  const names = model.columns.map(({ name }) => name);
  const startsWithName = (value: string): boolean =>
    names.some((name) => looseColumnName(value).startsWith(`${looseColumnName(name)}=`));
  const areNamed = values.some(startsWithName) || values.every((value) => PAIR.test(value));
  const cells = areNamed ? byName(values, names) : byPosition(values, model);
  const record = Object.fromEntries(names.map((name) => [name, cells.get(name) ?? null]));
  const json = Buffer.from(JSON.stringify([record]));
  const row = await readTable(json, { ...options, format: "json", like: model });
  const { usedColumns } = model;
  checkFinite(row.select(...usedColumns).columns);
  const omitted = usedColumns.filter((name) => !cells.has(name));
  const warnings = omitted.length > 0 ? [`Not given, and so missing: ${showList(omitted)}.`] : [];
  // Keys that are whole numbers come first in a record, whatever the model's order.
  return new Table(row.select(...names), { warnings });
}
