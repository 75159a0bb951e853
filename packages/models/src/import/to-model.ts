// Makes an ordinary boosted model of what a reader found.
import { checkLimit, showList } from "@sepal/linalg";
import type { BoostedTrees } from "../boosting/boosted-trees.js";
import { gradientBoosting, gradientBoostingRegressor } from "../boosting/index.js";
import type { AnyEstimator } from "../contract/estimator-definition.js";
import { modelFrom, type Predictor } from "../contract/predictor.js";
import { compareLabels, type Label } from "../data/labels.js";
import type { ColumnDetails, InputColumn } from "../data/schema.js";
import { checkRecord } from "../persist/check-record.js";
import { toShares } from "../tree/format/tree.js";
import { columnNames } from "./column-names.js";
import { type EncodedColumn, encodeColumns } from "./encode-columns.js";
import { finishTrees } from "./finish-trees.js";
import { type ImportOptions, unsuitable } from "./options.js";
import { damaged, type SourceModel } from "./source-model.js";

interface Target {
  readonly spec: AnyEstimator;
  /** Sorted, as in any model. */
  readonly classes?: readonly Label[];
  /** The output that each of the file's scores becomes. */
  readonly outputOf: readonly number[];
}

function targetOf(source: SourceModel, options: ImportOptions): Target {
  const { link, baseline } = source;
  if (link === "identity" || link === "log") {
    if (options.classes) throw unsuitable("classes", "has no use, since it predicts a number");
    const loss = link === "log" ? "poisson" : "squaredError";
    return { spec: gradientBoostingRegressor({ loss }), outputOf: [0] };
  }
  const count = link === "logit" ? 2 : baseline.length;
  const recorded = source.classes?.length === count ? source.classes : undefined;
  const labels = options.classes ?? recorded ?? Array.from({ length: count }, (_, code) => code);
  if (labels.length !== count)
    throw unsuitable("classes", `must have ${count} labels, not ${labels.length}`);
  const classes = [...labels].sort(compareLabels);
  const scored = link === "logit" ? labels.slice(1) : labels;
  return {
    spec: gradientBoosting(),
    classes,
    outputOf: scored.map((label) => classes.indexOf(label)),
  };
}

function detailsOf({ use, texts }: EncodedColumn, mayBeBoolean: boolean): ColumnDetails {
  if (!use.isUsed) return { unused: true };
  if (texts) return { categories: [...texts].sort() };
  return mayBeBoolean ? { binary: true } : {};
}

/** Readers trim every cell, so such categories can only be told apart in records. */
function spacingWarnings(names: readonly string[], columns: readonly EncodedColumn[]): string[] {
  const alike = names.filter((_, col) => {
    const { use, texts = [] } = columns[col];
    return use.isUsed && new Set(texts.map((text) => text.trim())).size < texts.length;
  });
  if (alike.length === 0) return [];
  return [
    `Some categories of ${showList(alike)} differ only in the spaces around them, which reading a file removes. Give such rows as records.`,
  ];
}

function stateOf(
  source: SourceModel,
  { classes, outputOf }: Target,
  columns: readonly EncodedColumn[],
): BoostedTrees {
  const baseline = new Float64Array(classes?.length ?? 1);
  source.baseline.forEach((score, index) => {
    baseline[outputOf[index]] = score;
  });
  const coercions = columns.map(({ coercion }) => coercion);
  return {
    baseline,
    trees: finishTrees(source.trees, outputOf, columns),
    categories: columns.map(({ bins }) => bins),
    ...(coercions.some((coercion) => coercion !== "none") && { coercions }),
    ...(source.missing !== undefined && { missing: source.missing }),
    importances: toShares(Float64Array.from(columns, ({ use }) => use.gain)),
    validationLosses: new Float64Array(0),
  };
}

export function toModel(source: SourceModel, options: ImportOptions): Predictor {
  checkLimit("columns", source.columnCount, "The model");
  const target = targetOf(source, options);
  const { spec, classes } = target;
  const names = columnNames(source, options);
  const encoded = encodeColumns(source, names, options);
  const record = {
    options: spec.options,
    state: stateOf(source, target, encoded),
    columns: names.map(
      (name, col): InputColumn => ({ name, kind: encoded[col].texts ? "string" : "number" }),
    ),
    named: Boolean(source.names ?? options.columns),
    schema: encoded.map((column, col) => detailsOf(column, source.mayBeBoolean[col])),
    warnings: [...source.warnings, ...spacingWarnings(names, encoded)],
    ...(classes && { classes }),
  };
  try {
    checkRecord(spec, record);
  } catch (cause) {
    throw damaged("a threshold, a leaf's value or a count is out of range", cause);
  }
  return modelFrom(spec, record);
}
