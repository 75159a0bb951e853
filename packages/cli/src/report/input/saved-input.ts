// A table for a saved model, read as `sepal test` reads it.
import { basename } from "node:path";
import { Table } from "@sepal/datasets";
import { targetIn } from "@sepal/eval";
import { type Column, columnFromCells, SepalError, show } from "@sepal/linalg";
import type { Label, Model, Predictor } from "@sepal/models";
import { readOptionsOf } from "../../flags/read-flags.js";
import { withFlags } from "../../flags/spelling.js";
import { readLabelled } from "../../input/labelled-rows.js";
import { readModelRows } from "../../input/model-rows.js";
import { loadSaved } from "../../input/saved-model.js";
import type { Source } from "../../input/source.js";
import { classFinder } from "../../tasks/classification/labels.js";
import { count } from "../../terminal/output.js";
import type { ReportFlags } from "../flags.js";
import { assessSaved } from "../models/saved.js";
import type { About, Provenance } from "../report.js";
import { classesToFind } from "./classes.js";
import type { ReportInput } from "./input.js";
import { aboutOf, DROPPED_ROW, idColumn, idsOf, keptRows, namesOf } from "./naming.js";

interface Read extends Awaited<ReturnType<typeof readLabelled>> {
  readonly model: Predictor;
  readonly modelFile: string;
  /** Every column of the file, since any may name the rows. */
  readonly file: Table;
  readonly others: readonly Column[];
}

export async function readForSaved(
  source: Source,
  flags: ReportFlags & { readonly load: string },
): Promise<Read> {
  const saved = await loadSaved(flags.load, {});
  const labelled = await readLabelled(source, saved, flags);
  const { file, others } = await readModelRows(source, saved, readOptionsOf(flags));
  return { ...labelled, file, others, model: saved.model, modelFile: basename(flags.load) };
}

function soughtBy(
  model: Predictor,
  y: readonly Label[],
  target: string,
  named?: string,
): Pick<About, "positive" | "negative"> {
  if (!("classes" in model)) return { positive: null, negative: null };
  // With the model's classes, one that the file lacks is still known.
  const labels = [...(model as Model).classes, ...y];
  const sought = classesToFind(labels, target, named ?? model.estimate?.positive?.toString());
  const positives = y.filter((label) => label === sought.positive).length;
  if (positives > 0 && positives < y.length) return sought;
  throw new SepalError(
    "invalid-input",
    `${show(target)} is ${show(sought.positive)} in ${positives === 0 ? "no" : "every"} row. A report needs some rows of that class and some others. sepal test needs neither.`,
  );
}

export function savedInput(read: Read, source: Provenance, flags: ReportFlags): ReportInput {
  const { model, X, file } = read;
  const target = read.target.name;
  const id = idColumn(file, { ...flags, target });
  const ids = idsOf(file, id);
  const found = targetIn(read.target, model.spec.task.name);
  const classOf = "classes" in model ? classFinder(model as Model) : (label: Label): Label => label;
  const labels = new Array<Label | null>(X.rowCount).fill(null);
  const kept = new Set(keptRows(ids, flags.dropRow ?? [], id));
  const removed = new Map(
    [...ids.keys()].filter((row) => !kept.has(row)).map((row) => [row, DROPPED_ROW]),
  );
  const notes = [...X.warningParts, ...read.notes, ...found.notes].map(withFlags);
  let unknown = 0;
  for (const [at, row] of found.rows.entries()) {
    labels[row] = classOf(found.y[at]) ?? null;
    if (labels[row] !== null || !kept.delete(row)) continue;
    removed.set(row, "a class that the model does not know");
    unknown++;
  }
  const y = [...kept].flatMap((row) => labels[row] ?? []);
  if (y.length === 0)
    throw new SepalError(
      "invalid-input",
      `No row has a ${show(target)} that the model could give.`,
    );

  const features = X.columnNames;
  const extras = read.others.filter(({ name }) => name !== target);
  const used = new Set(model.usedColumns);
  const unused = [...features, ...extras.map(({ name }) => name)].filter((name) => !used.has(name));
  const [grouping] = flags.groups === undefined ? [] : file.select(flags.groups).columns;
  const codes = new Map(Array.from(grouping?.values ?? [], (value, row) => [value, row]));
  const columns = [
    ...X.columns,
    ...extras,
    columnFromCells(target, X.rowCount, (row) => labels[row]),
  ];
  const unit = model.metadata.target?.notation?.unit;
  const input: ReportInput = {
    about: aboutOf(source.file, { target, unit, ...soughtBy(model, y, target, flags.positive) }),
    source,
    table: new Table({ rowCount: X.rowCount, columns }),
    names: namesOf(ids, id),
    labels,
    rows: [...kept],
    removed,
    groups: grouping && Int32Array.from(grouping.values, (value) => codes.get(value) as number),
    features,
    leftOut: new Map(unused.map((name) => [name, "not used by the saved model"])),
    sums: {},
    notes,
    scatter: null,
    async assess(settings) {
      const { basis, ...rest } = await assessSaved(input, model, read.modelFile, settings);
      const caution = `The figures leave out ${count(unknown, "row")} of a class that the model does not know, and so cannot get right.`;
      const cautions = unknown > 0 ? [...basis.cautions, caution] : basis.cautions;
      return { ...rest, basis: { ...basis, cautions } };
    },
  };
  return input;
}
