import { type Schema, SepalError } from "@sepal/linalg";
import { isPlainObject, resolveOptions } from "@sepal/linalg/options";
import { ACCEPTS_ALL, type Accepts, checkAccepted, type Features } from "../data/features.js";
import { type InputColumn, inheritCategories, schemaOf, shapeOf } from "../data/schema.js";
import { inLowerCase } from "../data/spellings.js";
import type { Routine } from "../runtime/job.js";
import { isRoutine } from "../runtime/routine.js";
import type { Definition, Learned, Warn } from "./definition.js";
import type { Metadata } from "./metadata.js";

/** What specs of estimators and transformers share. A spec is frozen, and fitting leaves it so. */
export abstract class Spec<Kind extends Definition = Definition> {
  readonly kind: string;
  /** Every option, with defaults filled in. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly #definition: Kind;

  constructor(definition: Kind, options: unknown) {
    this.kind = definition.kind;
    this.options = resolveOptions(definition.kind, definition.options, options);
    this.#definition = definition;
    definition.check?.(this.options);
    Object.freeze(this);
  }

  /** The mathematics behind this spec, for estimators that are built on others. */
  get definition(): Kind {
    return this.#definition;
  }
}

/** The specs that a composite passes its features on to. */
export function membersOf({ definition, options }: Spec): Spec[] {
  const members: Spec[] = [];
  // `flat` is several times slower, and a pipeline asks at every fit.
  for (const value of definition.members?.(options) ?? Object.values(options)) {
    if (value instanceof Spec) members.push(value);
    else if (Array.isArray(value)) members.push(...value.filter((item) => item instanceof Spec));
  }
  return members;
}

/** What all of some specs accept, and all their members too. */
export function acceptedBy(specs: readonly Spec[], outer: Accepts = ACCEPTS_ALL): Accepts {
  return specs.reduce((sofar, spec) => {
    const { gaps, text, weights } = spec.definition.accepts ?? {};
    const own = {
      gaps: gaps && sofar.gaps,
      text: text && sofar.text,
      weights: weights && sofar.weights,
    };
    return acceptedBy(membersOf(spec), own);
  }, outer);
}

/** The same kind of spec, with some options changed. */
export function withOptions<Source extends Spec>(spec: Source, changes: object): Source {
  return Reflect.construct(spec.constructor, [spec.definition, { ...spec.options, ...changes }]);
}

/** Everything that a fit produced, and so everything that saving keeps. A task adds its own fields. */
export interface FitRecord extends Learned<unknown, unknown> {
  readonly warnings: readonly string[];
  readonly metadata?: Metadata;
}

/** What models and fitted transformers share. Neither ever changes. */
export abstract class Fitted<Source extends Spec = Spec> {
  readonly kind: string;
  /** The columns that it was fitted on. */
  readonly columns: readonly InputColumn[];
  /** What the fit had to say, such as that it did not converge. */
  readonly warnings: readonly string[];
  readonly #spec: Source;
  readonly #record: FitRecord;

  constructor(spec: Source, record: FitRecord) {
    this.kind = spec.kind;
    this.columns = Object.freeze(record.columns);
    this.warnings = Object.freeze(record.warnings);
    this.#spec = spec;
    this.#record = record;
    shareCategories(record);
  }

  /** The spec that was fitted. */
  get spec(): Source {
    return this.#spec;
  }

  /** How it reads new rows: each column's kind, notation and categories. `readTable` takes it as `like`. */
  get schema(): Schema {
    return structuredClone(schemaOf(this.#record));
  }

  /** The names of the columns that it has a use for. No other is required or checked. */
  get usedColumns(): string[] {
    const { columns } = schemaOf(this.#record);
    return columns.filter(({ kind, unused }) => kind && !unused).map(({ name }) => name);
  }

  static recordOf(fitted: Fitted): FitRecord {
    return fitted.#record;
  }
}

export const { recordOf } = Fitted;

export function modelsIn(state: unknown): Fitted[] {
  if (state instanceof Fitted) return [state];
  return Array.isArray(state) || isPlainObject(state) ? Object.values(state).flatMap(modelsIn) : [];
}

/** Lets the steps inside a model match spellings as it does, should a user call them directly. */
export function shareCategories(outer: FitRecord, state: unknown = outer.state): void {
  if (!outer.schema?.some(({ categories }) => categories)) return;
  for (const inner of modelsIn(state).map(recordOf)) {
    inheritCategories(inner, outer);
    shareCategories(outer, inner.state ?? null);
  }
}

type FittedClass<Source extends Spec, Result> = new (spec: Source, record: FitRecord) => Result;

const classesWithDetails = new WeakMap<Definition, Map<unknown, unknown>>();

/** Details are getters on a class made once for each definition and task, so a fit pays nothing for them. */
export function classWithDetails<Source extends Spec, Result extends Fitted>(
  definition: Definition,
  base: FittedClass<Source, Result>,
): FittedClass<Source, Result> {
  const byBase = classesWithDetails.get(definition) ?? new Map();
  if (!byBase.has(base)) {
    const WithDetails = class extends (base as FittedClass<Source, Fitted>) {};
    Object.defineProperty(WithDetails, "name", { value: base.name });
    const details = (definition.details ?? {}) as Record<string, (model: FitRecord) => unknown>;
    for (const [name, detail] of Object.entries(details)) {
      Object.defineProperty(WithDetails.prototype, name, {
        get(this: Fitted): unknown {
          return detail(recordOf(this));
        },
      });
    }
    classesWithDetails.set(definition, byBase.set(base, WithDetails));
  }
  return byBase.get(base) as FittedClass<Source, Result>;
}

/** The steps of every fit: check what the estimator accepts, fit, and gather the warnings. */
export function* recordFit(
  { kind, options, definition }: Spec,
  features: Features,
  fit: (warn: Warn) => unknown,
): Routine<FitRecord> {
  if (features.cols === 0) {
    throw new SepalError("invalid-input", `No column is left for ${kind} to learn from.`);
  }
  checkAccepted(features, kind, definition.accepts);
  const warnings: string[] = [];
  const result = fit((message) => {
    if (!warnings.includes(message)) warnings.push(message);
  });
  const state = isRoutine(result) ? yield* result : result;
  const { columns, named } = shapeOf(features);
  return { options, state, columns, named, warnings };
}

/** The record of a fitted estimator, once it is sure that the estimator can take these features. */
export function recordFor(fitted: Fitted, features: Features): FitRecord {
  if (features.cols !== fitted.columns.length) {
    throw new SepalError(
      "shape-mismatch",
      `${fitted.kind} was fitted on ${fitted.columns.length} columns, but got ${features.cols}.`,
    );
  }
  checkAccepted(features, fitted.kind, fitted.spec.definition.accepts);
  return recordOf(fitted);
}

/** Features as a fitted estimator expects them, which differs only for some of format version 1. */
export function featuresFor(fitted: Fitted, features: Features): Features {
  return recordOf(fitted).version1Text === "lowerCase" ? inLowerCase(features) : features;
}

export function checkTakesWeights({ kind, definition }: Spec): void {
  if (definition.accepts?.weights) return;
  throw new SepalError("unsupported", `${kind} cannot use sample weights. Fit it without them.`);
}

/**
 * `Options`, with no other name. The compiler looks for stray names only in an object literal, and
 * a search hands its grid's names over in a variable.
 */
type Only<Options, Given> = Options & {
  readonly [Name in keyof Given]?: string extends Name
    ? unknown
    : Name extends keyof Options
      ? unknown
      : { noSuchOption: Name };
};

/** A function that makes specs. Options may be left out unless one of them has no default. */
export type Factory<Options, Made extends Spec> = (<Given>(
  ...options: Partial<Options> extends Options
    ? [options?: Only<Options, Given>]
    : [options: Only<Options, Given>]
) => Made) &
  Pick<Spec, "kind" | "definition">;

/** A factory of any kind of spec. */
export type AnyFactory = ((options: never) => Spec) & Pick<Spec, "kind" | "definition">;
