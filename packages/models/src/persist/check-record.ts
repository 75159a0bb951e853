import { checkLimit } from "@sepal/linalg";
import * as v from "valibot";
import { Classifier } from "../contract/classifier.js";
import { type FitRecord, Spec } from "../contract/fitted.js";
import type { InputColumn } from "../contract/input.js";
import { compareLabels, type Label } from "../contract/labels.js";
import * as rules from "../contract/rules.js";

function areClasses(labels: readonly Label[]): boolean {
  return (
    v.is(rules.listOf(rules.label(), 1), labels) &&
    labels.every(
      (label, code) =>
        typeof label === typeof labels[0] &&
        (typeof label !== "number" || Number.isInteger(label)) &&
        (code === 0 || compareLabels(labels[code - 1], label) < 0),
    )
  );
}

function checkField(kind: string, name: string, rule: rules.Rule<unknown>, value: unknown): void {
  const [issue] = v.safeParse(rule, value, { abortEarly: true }).issues ?? [];
  if (!issue) return;
  const path = [name, ...(issue.path ?? []).map(({ key }) => key)].join(".");
  throw new Error(`In ${kind}, ${path} must be ${issue.message}.`);
}

/** Throws, with the reason, unless every method of the fitted estimator is safe on this record. */
export function checkRecord(spec: unknown, record: FitRecord): void {
  if (!(spec instanceof Spec)) throw new Error("A fitted estimator has no spec.");
  const { kind, definition } = spec;
  const text = v.string("a string");
  const column = rules.fields<InputColumn>({
    name: text,
    kind: rules.oneOf("number", "boolean", "date", "string"),
  });
  const classes =
    spec instanceof Classifier
      ? rules.rule("distinct labels of one type, in order", areClasses)
      : v.strictTuple([], "empty");
  checkField(kind, "columns", rules.listOf(column, 1), record.columns);
  checkField(kind, "named", rules.flag(), record.named);
  checkField(kind, "classes", classes, record.classes);
  checkField(kind, "warnings", rules.listOf(text), record.warnings);
  checkLimit("columns", record.columns.length, "The saved model");
  checkLimit("classes", record.classes.length, "The saved model");
  checkField(kind, "state", definition.saved(record), record.state);
}
