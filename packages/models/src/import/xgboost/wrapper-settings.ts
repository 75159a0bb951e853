// Before version 2, XGBClassifier and XGBRegressor saved their own settings, as JSON in an attribute.
import { rules } from "@sepal/linalg/options";
import type { Label } from "../../data/labels.js";
import { classesRule } from "../options.js";
import type { Field } from "./field.js";
import { parseJson } from "./parse-json.js";

export interface WrapperSettings {
  /** The number that stands for a missing value. */
  readonly missing?: number;
  /** Before version 1.6 they could be any labels, which a file that is saved again still has. */
  readonly classes?: readonly Label[];
}

export function wrapperSettings(learner: Field): WrapperSettings {
  const field = learner.at("attributes").at("scikit_learn");
  if (!field.exists) return {};
  const { missing, classes_: classes } = Object(
    parseJson(field.text(), "its scikit_learn attribute"),
  );
  if (typeof (missing ?? 0) !== "number") field.refuse("settings whose missing is a number");
  return {
    missing: missing ?? undefined,
    classes: rules.violation(classesRule(), classes) ? undefined : classes,
  };
}
