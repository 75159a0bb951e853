// Specs and fitted estimators as plain data, and back. Saved files and workers both use this form.
import { SepalError } from "@sepal/linalg";
import { isPlainObject } from "@sepal/linalg/options";
import { Estimator } from "../contract/estimator.js";
import { type AnyFactory, type FitRecord, Fitted, recordOf, Spec } from "../contract/fitted.js";
import { holdsMeta } from "../contract/meta.js";
import { modelFrom } from "../contract/predictor.js";
import type { TaskName } from "../data/task.js";
import { profiled } from "../tasks/answer/profiled.js";
import { TASKS } from "../tasks/tasks.js";
import { type Transformer, transformerFrom } from "../transform/transformer.js";
import { BUILT_IN } from "./built-in.js";

/** An object that stands for something else, which `$` names. */
export type Tagged = { readonly $: unknown } & Readonly<Record<string, unknown>>;

interface Writing {
  /** What to write for a value that is not an array, a plain object or an estimator. */
  leaf(value: unknown): unknown;
  /** A shorter form of a list, where there is one. */
  join?(items: readonly unknown[]): unknown;
  check?(spec: Spec, record: FitRecord): void;
  /** Called for each spec that is not built in, with a factory that reads it back. */
  onCustom?(factory: AnyFactory): void;
}

interface Reading {
  /** The estimators that are not built in. */
  readonly estimators: readonly AnyFactory[];
  /** The error for a kind that is in neither list. */
  missing(kind: unknown, custom: boolean): SepalError;
  /** The value behind a tag that `Writing.leaf` made. */
  leaf?(tagged: Tagged): unknown;
  check?(spec: unknown, record: FitRecord): void;
}

type Walk = (value: unknown) => unknown;

function mapValues(object: object, walk: Walk): Record<string, unknown> {
  // A copy has all the keys as its own, so assigning to `__proto__` is harmless.
  const copy: Record<string, unknown> = { ...object };
  for (const key of Object.keys(copy)) copy[key] = walk(copy[key]);
  return copy;
}

/** Converts each object once, so that a spec which 1,000 items share is still one spec. */
function once<Key extends object>(convert: (key: Key) => unknown): (key: Key) => unknown {
  const converted = new Map<Key, unknown>();
  return (key) => {
    if (!converted.has(key)) converted.set(key, convert(key));
    return converted.get(key);
  };
}

function factoryOf({ kind, definition, constructor: type }: Spec): AnyFactory {
  const factory = (options: unknown): Spec => Reflect.construct(type, [definition, options]);
  return Object.assign(factory, { kind, definition });
}

export function toPlain(root: unknown, { leaf, join, check, onCustom }: Writing): unknown {
  const writeSpec = once((spec: Spec) => {
    const { kind, options, definition } = spec;
    if (holdsMeta(spec)) {
      throw new SepalError(
        "unsupported",
        `${kind} holds a search that was never fitted, and a search is not data.`,
      );
    }
    // Marked, so that a user's kind and a built-in one of the same name are never confused.
    const custom = !BUILT_IN.some((factory) => factory.definition === definition);
    if (custom) onCustom?.(factoryOf(spec));
    return { $: "spec", kind, ...(custom && { custom }), options: walk(options) };
  });
  const writeFitted = once((fitted: Fitted) => {
    const record = recordOf(fitted);
    check?.(fitted.spec, record);
    const { options: _, ...fields } = record;
    return { $: "fitted", ...mapValues({ spec: fitted.spec, ...fields }, walk) };
  });
  function walk(value: unknown): unknown {
    if (typeof value !== "object") return leaf(value);
    if (Array.isArray(value)) {
      const fields = join?.(value);
      return fields ? { $: "records", fields: walk(fields) } : Array.from(value, walk);
    }
    if (value instanceof Spec) return writeSpec(value);
    if (value instanceof Fitted) return writeFitted(value);
    if (!isPlainObject(value)) return leaf(value);
    if (value.strataOf && Object.values<unknown>(TASKS).includes(value))
      return { $: "task", name: value.name };
    const fields = mapValues(value, walk);
    return "$" in fields ? { $: "object", fields } : fields;
  }
  return walk(root);
}

export function fromPlain(root: unknown, { estimators, missing, leaf, check }: Reading): unknown {
  const readSpec = once(({ kind, custom, options }: Tagged) => {
    const known: readonly AnyFactory[] = custom ? estimators : BUILT_IN;
    const factory = known.find((candidate) => candidate.kind === kind);
    if (!factory) throw missing(kind, Boolean(custom));
    return factory(walk(options) as never);
  });
  const readFitted = once((tagged: Tagged) => {
    const { $: _, spec, ...fields } = mapValues(tagged, walk);
    const options = (spec as Spec | undefined)?.options;
    const record = { ...fields, options } as FitRecord;
    check?.(spec, record);
    return spec instanceof Estimator
      ? modelFrom(spec, profiled(record))
      : transformerFrom(spec as Transformer, record);
  });
  function walk(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(walk);
    if (!isPlainObject(value)) return value;
    if (!("$" in value)) return mapValues(value, walk);
    if (value.$ === "spec") return readSpec(value as Tagged);
    if (value.$ === "fitted") return readFitted(value as Tagged);
    if (value.$ === "task" && Object.hasOwn(TASKS, value.name as TaskName))
      return TASKS[value.name as TaskName];
    if (value.$ === "object") return mapValues(Object(value.fields), walk);
    return leaf?.(value as Tagged);
  }
  return walk(root);
}

/** Refuses a list that does not hold factories. `owner` is what the message names. */
export function checkFactories(owner: string, estimators: readonly AnyFactory[]): void {
  const isFactory = (item: AnyFactory): boolean => typeof item === "function" && "kind" in item;
  if (Array.isArray(estimators) && estimators.every(isFactory)) return;
  throw new SepalError(
    "invalid-option",
    `${owner}: estimators must be an array of what defineClassifier, defineRegressor or defineTransformer returned, such as [myModel], not [myModel()].`,
  );
}
