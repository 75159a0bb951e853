// The jobs that cross a queue, and what a worker demands of them before any kernel sees a row.
// They are still packed here. A thread checks each spec's options as it unpacks them.
import { type Rule, rules } from "@sepal/linalg/options";
import type { FeatureColumn, Features } from "../data/features.js";
import type { EncodedGroups } from "../data/groups.js";
import type { TaskName } from "../data/task.js";
import type { TrainingRows } from "../data/training-set.js";
import { columnRules, notationRule } from "../monitor/metadata-rule.js";
import type { Job, JobItem } from "../runtime/job.js";
import { TASKS } from "../tasks/tasks.js";
import { fitProcessor } from "../workers/fit-processor.js";
import { type FoldItem, type FoldOptions, foldProcessor } from "../workers/fold-processor.js";
import { checked } from "./protocol.js";

type Fields<Value> = { [Name in keyof Required<Value>]: Rule<Value[Name]> };

/** For each processor that a queue runs: checks what its items share, and gives their rule. */
const CHECKS: Readonly<Record<string, (shared: unknown) => Rule<unknown>>> = {
  [fitProcessor.name](shared) {
    checkTrainingSet(shared);
    return specRule();
  },
  [foldProcessor.name](shared) {
    const flag = rules.optional(rules.flag());
    const options: Fields<FoldOptions> = { keepsModels: flag, stopsOnFold: flag };
    const rule = rules.fields({ data: objectRule(), specs: rules.listOf(specRule()), ...options });
    const { data, specs } = checked("shared", rule, shared);
    const rows = rules.indices(checkTrainingSet(data));
    return rules.fields<FoldItem>({
      fold: rules.integer(0),
      train: rows,
      test: rows,
      specs: rules.listOf(rules.integer(0, specs.length - 1)),
    });
  },
};

function objectRule(): Rule<Record<string, unknown>> {
  return rules.rule("an object", (value) => typeof value === "object" && value !== null);
}

function specRule(): Rule<unknown> {
  return rules.rule("an estimator", (value) => Object(value).$ === "spec");
}

function hasValidCells({ data, cols, columns, mayHaveMissing }: Features): boolean {
  const counts = columns.map(({ kind, categories }) =>
    kind === "string" ? (categories?.length ?? 0) : -1,
  );
  for (let cell = 0, col = 0; cell < data.length; cell++, col = col + 1 === cols ? 0 : col + 1) {
    const value = data[cell];
    const isValid =
      counts[col] < 0
        ? Number.isFinite(value)
        : Number.isInteger(value) && value >= 0 && value < counts[col];
    if (!isValid && !(mayHaveMissing && Number.isNaN(value))) return false;
  }
  return true;
}

function featuresRule(rows: number, cols: number): Rule<Features> {
  const column = rules.fields<FeatureColumn>({
    ...columnRules(),
    categories: rules.optional(rules.listOf(rules.text())),
    notation: rules.optional(notationRule()),
    origin: rules.optional(rules.text()),
  });
  const shape = rules.fields<Omit<Features, "byColumn">>({
    rows: rules.integer(1),
    cols: rules.integer(0),
    data: rules.rule(
      "a number for each cell",
      (data) => data instanceof Float64Array && data.length === rows * cols,
    ),
    columns: rules.listOfLength(column, cols),
    named: rules.flag(),
    mayHaveMissing: rules.flag(),
    rowIds: rules.optional(rules.indices(2 ** 31, rows)),
  });
  return rules.refined(shape, "finite numbers, and codes of each column's texts", hasValidCells);
}

/** Returns its number of rows. */
function checkTrainingSet(value: unknown): number {
  const data = checked("data", objectRule(), value);
  const task = rules.fields({
    $: rules.oneOf("task"),
    name: rules.oneOf(...(Object.keys(TASKS) as TaskName[])),
  });
  const { name } = checked("data.task", task, data.task);
  const { rows, cols } = Object(data.features);
  const common: Fields<TrainingRows> = {
    features: featuresRule(rows, cols),
    weights: rules.optional(rules.floats(rows, (weight) => Number.isFinite(weight) && weight >= 0)),
    groups: rules.optional(
      rules.fields<EncodedGroups>({
        names: rules.listOf(rules.label()),
        codes: rules.indices(Object(Object(data.groups).names).length, rows),
      }),
    ),
  };
  const targets =
    name === "regression"
      ? { targets: rules.floats(rows) }
      : { ...TASKS[name].savedRules(), labels: rules.indices(Object(data.classes).length, rows) };
  const validation = rules.optional(objectRule());
  checked("data", rules.fields<object>({ task, ...common, ...targets, validation }), data);
  if (data.validation) checkTrainingSet(data.validation);
  return rows;
}

/** Whether a job is for the queue. */
export function isWholeFits({ parts }: Job): boolean {
  return parts.every(({ processor }) => Object.hasOwn(CHECKS, processor));
}

/** Checks a run's parts, and gives the check for its batches. */
export function checkParts(parts: unknown): (items: unknown) => void {
  const part = rules.fields({
    processor: rules.oneOf(...Object.keys(CHECKS)),
    shared: objectRule(),
  });
  const itemRules = checked("parts", rules.each(part, "a list"), parts).map(
    ({ processor, shared }) => CHECKS[processor](shared),
  );
  const pair = rules.rule<JobItem>(
    "a part's index and an item",
    (item) => Array.isArray(item) && Number.isInteger(item[0]) && item[0] in itemRules,
  );
  return (items) => {
    for (const [index, item] of checked("items", rules.each(pair, "a list"), items))
      checked("item", itemRules[index], item);
  };
}
