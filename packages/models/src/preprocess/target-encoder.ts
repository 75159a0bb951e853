import { limits } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { findFeatures } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { countCategories } from "./categories.js";
import {
  columnStep,
  crossFitRules,
  encodeSelected,
  type Selection,
  selectionRule,
  selectOfKind,
} from "./encode/column-step.js";
import {
  type CrossFitOptions,
  type Encodings,
  type OriginDetails,
  originsOf,
} from "./encode/encodings.js";
import { fitTargetMeans, type Smooth, smoothRule } from "./encode/target-means.js";
import { requireTarget } from "./require-target.js";

export interface TargetEncoderOptions extends CrossFitOptions {
  /**
   * The columns to encode, by name or index. By default, all text, or all columns if none is text.
   * @default null
   */
  readonly select?: Selection;
  /**
   * How many rows the overall mean counts as. With "auto", it is a category's variance over that of all.
   * @default "auto"
   */
  readonly smooth?: Smooth;
  /**
   * A category in fewer rows gets the overall mean, and its text is not saved.
   * @default 1
   */
  readonly minRows?: number;
}

/** Replaces each category with the mean target of its rows: one column, or one for each of 3 or more classes. */
export const targetEncoder = defineTransformer<TargetEncoderOptions, Encodings, OriginDetails>({
  ...columnStep("targetEncoder"),
  options: {
    select: [selectionRule(), null],
    smooth: [smoothRule(), "auto"],
    minRows: [rules.integer(1), 1],
    ...crossFitRules(),
  },
  fit(data, { select, smooth, minRows }) {
    const training = requireTarget("targetEncoder", data);
    const { features } = data;
    const texts = selectOfKind("targetEncoder", features, null, "string");
    const keys = select ?? (texts.length > 0 ? texts : [...features.columns.keys()]);
    return encodeSelected(features, findFeatures(features, keys), (col) => {
      const categories = countCategories(features, col)
        .filter(({ count }) => count >= minRows)
        .map(({ category }) => category);
      const settings = { smooth, maxWidth: limits.classes, standardize: false };
      return [
        {
          encoder: "targetMeans",
          col,
          learned: fitTargetMeans(training, col, categories, settings),
        },
      ];
    });
  },
  details: { origins: originsOf },
});
