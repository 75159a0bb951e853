// Turns the JSON of format version 1 into today's. The result is checked as any file is.
import { isPlainObject } from "@sepal/linalg/options";
import type { Version1 } from "../contract/definition.js";
import { BUILT_IN } from "./built-in.js";

type Fields = Record<string, unknown>;

/** The kinds that learnt texts in lower case. The others compared them exactly. */
const LOWER_CASE_KINDS = ["autoPrepare", "gradientBoosting"];

function changeOf(spec: unknown): Version1 {
  const { kind, custom } = Object(spec);
  return (!custom && BUILT_IN.find((factory) => factory.kind === kind)?.definition.version1) || {};
}

function migrateFitted({ classes, state, ...fields }: Fields): Fields {
  const change = changeOf(fields.spec);
  const isTransformer = Array.isArray(classes) && classes.length === 0;
  const { kind, custom } = Object(fields.spec);
  return {
    ...fields,
    version1Text: !custom && LOWER_CASE_KINDS.includes(kind) ? "lowerCase" : "exact",
    ...(!isTransformer && { classes }),
    state: change.state ? change.state(state as never) : state,
  };
}

export function fromVersion1(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(fromVersion1);
  if (!isPlainObject(value)) return value;
  const inside = (object: object): Fields =>
    Object.fromEntries(Object.entries(object).map(([key, item]) => [key, fromVersion1(item)]));
  // Its keys are the user's own, so a `$` among them is no tag.
  if (value.$ === "object") return { ...value, fields: inside(Object(value.fields)) };
  const fields = inside(value);
  if (fields.$ === "fitted") return migrateFitted(fields);
  if (fields.$ !== "spec") return fields;
  return { ...fields, options: { ...changeOf(fields).options, ...Object(fields.options) } };
}
