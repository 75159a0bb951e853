import { isPlainObject } from "@sepal/linalg/options";
import type { Features } from "../data/features.js";
import { describeColumns } from "../data/schema.js";
import type { EstimatorDefinition } from "./estimator-definition.js";
import { Fitted, recordOf, shareCategories } from "./fitted.js";

/** For each of its columns, whether a model uses it, or a transformer does for the outputs that are needed. */
export function usesOf(
  fitted: Fitted,
  isNeeded: (output: number) => boolean = () => true,
): readonly boolean[] {
  const definition = fitted.spec.definition as EstimatorDefinition;
  const record = recordOf(fitted);
  if (definition.uses) return definition.uses(record, isNeeded);
  const inner = !definition.prepare && definition.inner?.(record);
  return inner ? usesOf(inner) : record.columns.map(() => true);
}

/** Every text in a fitted state. */
export function textsIn(value: unknown, texts = new Set<string>()): Set<string> {
  if (typeof value === "string") texts.add(value);
  else if (value instanceof Fitted) textsIn(recordOf(value).state, texts);
  else if (Array.isArray(value)) for (const item of value) textsIn(item, texts);
  else if (!ArrayBuffer.isView(value) && isPlainObject(value))
    for (const key in value) textsIn(value[key], texts.add(key));
  return texts;
}

/** Gives a new fit the schema of its features, as it leaves for the caller. Steps inside need none. */
export function withSchema<Result extends Fitted>(fitted: Result, features: Features): Result {
  const schema = describeColumns(features, usesOf(fitted), () => textsIn(fitted));
  const hasDetails = schema.some((details) => Object.keys(details).length > 0);
  if (hasDetails) shareCategories(Object.assign(recordOf(fitted), { schema }));
  return fitted;
}
