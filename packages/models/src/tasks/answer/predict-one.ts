// `predictOne`: a fitted model behind the answer that it shares with its compiled form.
import type { ColumnKind } from "@sepal/linalg";
import { convertValue, DAY, remedyFor, textConverter } from "@sepal/linalg/cells";
import { type OptionRules, rules } from "@sepal/linalg/options";
import type { AnswerNotes, PredictOneOptions } from "../../contract/answer.js";
import type { AnyModel } from "../../contract/estimator-definition.js";
import { recordOf } from "../../contract/fitted.js";
import { outputsOf, ownContributions } from "../../contract/inference.js";
import type { Features } from "../../data/features.js";
import { schemaOf } from "../../data/schema.js";
import { placesAmong } from "../attribution.js";
import { answerer, type Decision, rankingBy } from "./answer.js";
import { type AnswerColumn, checkCategory, checkRange } from "./notes.js";
import { type Converter, featuresOf, type ReadRow, type RowCell, rowReader } from "./read-row.js";
import { againstTypical, type TypicalRow } from "./reasons.js";

/** New rows are later than the training rows, so a date has this margin at least. */
const DATE_MARGIN = 3653 * DAY;

export const NO_REASONS =
  "This model has no contributions of its own, and no profile with a typical row to compare with.";

interface Known {
  readonly columns: readonly AnswerColumn[];
  /** Undefined without a profile. */
  readonly typical?: TypicalRow;
  readonly read: (row: object) => ReadRow;
}

const known = new WeakMap<AnyModel, Known>();

export function predictOneRules(): OptionRules<PredictOneOptions> {
  return { reasons: [rules.integer(0), 0], unknown: [rules.oneOf("note", "error"), "note"] };
}

/** A value is far outside once it is further from the range than the range is wide. */
function marginOf(low: number, high: number, kind?: ColumnKind): number {
  return kind === "date" ? Math.max(high - low, DATE_MARGIN) : high - low || Math.abs(high) || 1;
}

/** What a model's schema and profile say of its columns. */
export function knownOf(model: AnyModel): Known {
  let found = known.get(model);
  if (found) return found;
  const record = recordOf(model);
  const profile = record.metadata?.profile;
  const profiles = new Map(profile?.columns.map((column) => [column.name, column]));
  const columns = schemaOf(record).columns.map((column): AnswerColumn => {
    const { low, high } = profiles.get(column.name) ?? {};
    if (low === undefined || high === undefined) return column;
    return { ...column, range: [low, high, marginOf(low, high, column.kind)] };
  });
  const value: Converter = (column) => (given) => convertValue(given, column);
  const converters = { number: value, boolean: value, date: value, string: textConverter };
  found = {
    columns,
    // Free text is compared with no text.
    typical:
      profile &&
      columns.map(
        ({ name, openEnded }) => profiles.get(name)?.typical ?? (openEnded ? Number.NaN : null),
      ),
    read: rowReader(columns, record.named, converters, remedyFor),
  };
  known.set(model, found);
  return found;
}

export function featuresOfRow(model: AnyModel, cells: readonly RowCell[]): Features {
  return featuresOf(cells, [...model.columns], recordOf(model).named);
}

/** `outputsAsked` is for the row itself, where its decision finds the outputs along the way. */
export function predictOne(
  model: AnyModel,
  decide: Decision,
  row: object,
  options: PredictOneOptions,
  outputsAsked?: (cells: readonly RowCell[]) => number[],
): AnswerNotes {
  const { columns, typical, read } = knownOf(model);
  const outputsOfRow = (cells: readonly RowCell[]): number[] => [
    ...outputsOf(model, featuresOfRow(model, cells)).data,
  ];
  const rank = rankingBy((cells) => {
    const own = ownContributions(model, featuresOfRow(model, cells));
    const places = own && placesAmong(model.columns, own.columns);
    if (own && places) return [own, places];
    return typical && [againstTypical(typical, outputsOfRow)(cells), [...columns.keys()]];
  });
  const checks = [checkCategory, checkRange];
  return answerer(
    columns,
    read,
    checks,
    outputsAsked ?? outputsOfRow,
    decide,
    NO_REASONS,
    rank,
  )(row, options);
}
