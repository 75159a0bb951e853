import { Matrix, SepalError, sortedValues } from "@sepal/linalg";
import { checkOptionNames, resolveOptions, rules } from "@sepal/linalg/options";
import type { ColumnProfile, Estimate, FitOptions, Input, Profile } from "@sepal/models";
import { type Routine, type TrainingSet, within } from "@sepal/models/contract";
import {
  checkRowCount,
  encodeGroups,
  estimateRule,
  matchInput,
  type Predictor,
  recordOf,
  runSync,
  textsIn,
  usesOf,
  withMetadata,
} from "@sepal/models/internal";
import { checkModel } from "../validate/meta-estimator.js";
import { rangeOf, shareOf, spreadOf } from "./numbers.js";
import { relianceOn } from "./reliance.js";
import { rowsPerSource } from "./shares.js";
import { profileTexts } from "./texts.js";

export interface ProfileOptions extends Pick<FitOptions, "groups"> {
  /**
   * The score to expect on new rows, if you have measured it.
   * @default the one that the model has
   */
  readonly estimate?: Estimate | null;
}

type Training = Pick<TrainingSet, "features" | "groups">;

/** A quantile is blurred over this many rows, or groups' worth of them, on each side. */
const MARGIN = 2;
const RELIANCE_SHARE = 0.7;

function profileColumn(
  { features, groups }: Training,
  col: number,
  margin: number,
  held: () => ReadonlySet<string>,
): Omit<ColumnProfile, "importance"> {
  const { rows, cols, data, columns } = features;
  const { name, kind, categories } = columns[col];
  const values = new Matrix(rows, cols, data).column(col);
  const sorted = sortedValues(values);
  const common = { name, kind, missing: shareOf(rows - sorted.length, rows) };
  if (sorted.length <= 2 * margin) return common;
  if (categories) {
    const [texts, sources]: [string[], number[]] = [[], []];
    for (let row = 0; row < rows; row++) {
      if (Number.isNaN(values[row])) continue;
      texts.push(categories[values[row]]);
      sources.push(groups?.codes[row] ?? row);
    }
    return { ...common, ...profileTexts(texts, sources, held(), margin) };
  }
  const range = rangeOf(sorted, kind === "date", margin);
  if (kind === "date") return { ...common, ...range };
  const spread = spreadOf(sorted, margin);
  return { ...common, ...(kind === "boolean" ? { typical: range.typical } : range), spread };
}

/** The profile of the rows that a model was fitted on. */
export function* profileOf(model: Predictor, training: Training): Routine<Profile> {
  const { features } = training;
  const { rows } = features;
  const used = usesOf(model).flatMap((isUsed, col) => (isUsed ? [col] : []));
  const reliance = yield* within(0, RELIANCE_SHARE, relianceOn(model, features, used));
  const groups = training.groups && new Set(training.groups.codes).size;
  const margin = Math.ceil(MARGIN * rowsPerSource(rows, groups));
  let texts: ReadonlySet<string> | undefined;
  const held = (): ReadonlySet<string> => (texts ??= textsIn(model));
  const columns: ColumnProfile[] = [];
  for (const [at, col] of used.entries()) {
    const importance = shareOf(reliance[at], 1);
    columns.push({ ...profileColumn(training, col, margin, held), importance });
    yield RELIANCE_SHARE + ((1 - RELIANCE_SHARE) * (at + 1)) / used.length;
  }
  return { rows, ...(groups && { groups }), columns };
}

/** The same model, with a profile of its training rows `X` for `drift` to compare new rows with. */
export function withProfile<Model extends Predictor>(
  model: Model,
  X: Input,
  options: ProfileOptions = {},
): Model {
  checkModel(model, "withProfile");
  checkOptionNames("withProfile", options, ["groups", "estimate"]);
  const { estimate } = resolveOptions<Pick<ProfileOptions, "estimate">>(
    "withProfile",
    { estimate: [rules.orNull(estimateRule()), null] },
    { estimate: options.estimate },
  );
  const features = matchInput(X, recordOf(model));
  if (features.rows === 0) {
    throw new SepalError("invalid-input", "withProfile needs the training rows, but X has none.");
  }
  if (options.groups) checkRowCount(options.groups, "groups", features.rows);
  const groups = options.groups && encodeGroups(options.groups);
  const profile = runSync(profileOf(model, { features, groups }));
  return withMetadata(model, { profile, ...(estimate && { estimate }) });
}
