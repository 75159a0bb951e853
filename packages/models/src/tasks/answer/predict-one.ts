// `predictOne`: a fitted model behind the answer that it shares with its compiled form.
import { type OptionRules, rules } from "@sepal/linalg/options";
import type { AnswerNotes, PredictOneOptions } from "../../contract/answer.js";
import type { Contributions } from "../../contract/definition.js";
import type { AnyModel } from "../../contract/estimator-definition.js";
import { recordOf } from "../../contract/fitted.js";
import { outputsOf, ownContributions } from "../../contract/inference.js";
import type { Profile } from "../../contract/metadata.js";
import type { Features } from "../../data/features.js";
import { schemaOf } from "../../data/schema.js";
import { placesAmong } from "../attribution.js";
import { answerer, type Decision, rankingBy } from "./answer.js";
import type { AnswerColumn } from "./notes.js";
import { featuresOf, keyRemedy, type ReadRow, type RowCell, rowReader } from "./read-row.js";
import type { TypicalRow } from "./reasons.js";

export const NO_REASONS =
  "This model has no contributions of its own, and no profile with a typical row to compare with.";

export interface Known {
  readonly columns: readonly AnswerColumn[];
  readonly read: (row: object) => ReadRow;
  /** With a profile: a typical row, and what each cell changes against it. */
  readonly typical?: TypicalRow;
  explain?(
    outputsOf: (cells: readonly RowCell[]) => number[],
    cells: readonly RowCell[],
  ): Contributions;
}

const known = new WeakMap<AnyModel, Known>();

/** `profiled` fills it in. */
export const profileReaders = new WeakMap<Profile, (profile: Profile, known: Known) => Known>();

export function predictOneRules(): OptionRules<PredictOneOptions> {
  return { reasons: [rules.integer(0), 0], unknown: [rules.oneOf("note", "error"), "note"] };
}

/** What a model's schema and profile say of its columns. */
export function knownOf(model: AnyModel): Known {
  let found = known.get(model);
  if (found) return found;
  const record = recordOf(model);
  const { columns } = schemaOf(record);
  found = { columns, read: rowReader(columns, keyRemedy(record.named)) };
  const profile = record.metadata?.profile;
  if (profile) found = profileReaders.get(profile)?.(profile, found) ?? found;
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
  const { columns, read, explain } = knownOf(model);
  const outputsOfRow = (cells: readonly RowCell[]): number[] => [
    ...outputsOf(model, featuresOfRow(model, cells)).data,
  ];
  const rank = rankingBy(columns, (cells) => {
    const own = ownContributions(model, featuresOfRow(model, cells));
    const places = own && placesAmong(model.columns, own.columns);
    if (own && places) return [own, places];
    return explain && [explain(outputsOfRow, cells), [...columns.keys()]];
  });
  return answerer(
    columns,
    read,
    outputsAsked ?? outputsOfRow,
    decide,
    NO_REASONS,
    rank,
  )(row, options);
}
