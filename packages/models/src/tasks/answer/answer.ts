// How an answer is put together, by `predictOne` and by a compiled model alike.
import { SepalError, show } from "@sepal/linalg";
import { textOf } from "@sepal/linalg/cells";
import type {
  AnswerNotes,
  Note,
  PlainValue,
  PredictOneOptions,
  Reason,
} from "../../contract/answer.js";
import type { Contributions } from "../../contract/definition.js";
import type { PredictionInterval } from "../../contract/estimator-definition.js";
import type { Label } from "../../data/labels.js";
import { type AnswerColumn, remarkOn } from "./notes.js";
import type { ReadRow, RowCell } from "./read-row.js";
import { byEffect, effectsOf } from "./reasons.js";

type Cells = readonly RowCell[];

/** A task's own fields of an answer, and the output that the reasons are for. */
export type Decision = (outputs: number[], cells: Cells) => [fields: object, output: number];

/** Every reason for one output, the largest first. Undefined if the model can give none. */
export type Ranking = (row: ReadRow, outputs: number[], output: number) => Reason[] | undefined;

export function labelDecision(
  classes: readonly Label[],
  decide: (probabilities: number[]) => number,
): Decision {
  return (outputs) => {
    const code = decide(outputs);
    // Unlike an assignment, this makes __proto__ a key like any other.
    const probabilities = Object.fromEntries(classes.map((label, at) => [label, outputs[at]]));
    return [{ label: classes[code], probabilities }, code];
  };
}

export function valueDecision(
  intervalOf?: (cells: Cells, value: number) => PredictionInterval,
): Decision {
  return ([value], cells) => {
    const found = intervalOf?.(cells, value);
    return [{ value, interval: found ? { low: found.low, high: found.high } : null }, 0];
  };
}

/** `explain` gives a row's contributions, and the input column of each feature that they speak of. */
export function rankingBy(
  columns: readonly AnswerColumn[],
  explain: (cells: Cells) => readonly [Contributions, readonly number[]] | undefined,
): Ranking {
  return ([given, cells], outputs, output) => {
    const explained = explain(cells);
    if (!explained) return undefined;
    const effects = effectsOf(...explained, output);
    return byEffect(effects, outputs[output]).map((col) => ({
      column: columns[col].name,
      value: plainValue(given[col]),
      effect: effects[col],
    }));
  };
}

function plainValue(given: unknown): PlainValue {
  const isPlain = typeof given === "boolean" || typeof given === "string" || Number.isFinite(given);
  return isPlain ? (given as PlainValue) : textOf(given) || null;
}

export function refuseOverflow(): never {
  throw new SepalError("invalid-input", "The row's values are too large for the model.");
}

/** `noReasons` is the note for a caller who asks for reasons that cannot be given. */
export function answerer(
  columns: readonly AnswerColumn[],
  read: (row: object) => ReadRow,
  outputsOf: (cells: Cells) => number[],
  decide: Decision,
  noReasons: string,
  rank?: Ranking,
): (row: object, options?: PredictOneOptions) => AnswerNotes {
  return (row, { reasons: count = 0, unknown = "note" } = {}) => {
    const asRead = read(row);
    const [given, cells] = asRead;
    const notes: Note[] = [];
    columns.forEach((schema, col) => {
      const remark = remarkOn(cells[col], schema);
      if (!remark) return;
      const value = plainValue(given[col]);
      const message = `The row has ${show(value)} for ${show(schema.name)}, which is ${remark[1]}.`;
      if (unknown !== "note")
        throw new SepalError("invalid-input", message, { columns: [schema.name], value });
      notes.push({ kind: remark[0], column: schema.name, value, message });
    });
    const outputs = outputsOf(cells);
    if (!outputs.every(Number.isFinite)) refuseOverflow();
    const [fields, output] = decide(outputs, cells);
    const reasons = count > 0 ? rank?.(asRead, outputs, output)?.slice(0, count) : [];
    if (!reasons) notes.push({ kind: "no-reasons", message: noReasons });
    return Object.assign(fields, { reasons: reasons ?? [], notes });
  };
}
