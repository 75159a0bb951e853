import { checkLimit, show } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import { Estimator } from "../contract/estimator.js";
import { type FitRecord, Spec } from "../contract/fitted.js";
import type { ColumnDetails, InputColumn } from "../data/schema.js";
import { columnRules, metadataRule, notationRule } from "../monitor/metadata-rule.js";

function checkFields(kind: string, record: object, fields: Record<string, Rule<unknown>>): void {
  for (const [name, rule] of Object.entries(fields)) {
    const fault = rules.violation(rule, Reflect.get(record, name));
    if (!fault) continue;
    throw new Error(`In ${kind}, ${[name, ...fault.path].join(".")} must be ${fault.expected}.`);
  }
}

function detailsRule(): Rule<ColumnDetails> {
  const flag = rules.optional(rules.flag());
  return rules.fields<ColumnDetails>({
    categories: rules.optional(rules.listOf(rules.text())),
    notation: rules.optional(notationRule()),
    openEnded: flag,
    binary: flag,
    unused: flag,
    empty: flag,
  });
}

/** Throws, with the reason, unless every method of the fitted estimator is safe on this record. */
export function checkRecord(spec: unknown, record: FitRecord): void {
  if (!(spec instanceof Spec)) throw new Error("A fitted estimator has no spec.");
  const { kind, definition } = spec;
  const fields = {
    columns: rules.listOf(rules.fields<InputColumn>(columnRules()), 1),
    named: rules.flag(),
    schema: rules.optional(rules.listOfLength(detailsRule(), Object(record.columns).length)),
    version1Text: rules.optional(rules.oneOf("exact", "lowerCase")),
    warnings: rules.listOf(rules.text()),
    metadata: rules.optional(metadataRule(record.columns)),
    ...(spec instanceof Estimator && spec.task.savedRules()),
  };
  checkFields(kind, record, fields);
  const stray = Object.keys(record).find(
    (name) => !Object.hasOwn({ ...fields, options: 0, state: 0 }, name),
  );
  if (stray !== undefined) throw new Error(`${kind} has no field ${show(stray)}.`);
  checkLimit("columns", record.columns.length, "The saved model");
  checkFields(kind, record, { state: definition.saved(record) });
}
