import { SepalError } from "@sepal/linalg";
import type { Definition, Learned } from "./definition.js";
import { checkAccepted, type Features } from "./features.js";
import { type InputColumn, shapeOf } from "./input.js";
import type { Label } from "./labels.js";
import { resolveOptions } from "./options.js";
import { type Routine, resultOf } from "./routine.js";

/** What specs of classifiers and transformers share. A spec is frozen, and fitting leaves it so. */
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

/** Everything that a fit produced, and so everything that saving keeps. */
export interface FitRecord extends Learned<unknown, unknown> {
  readonly warnings: readonly string[];
}

/** What fitted classifiers and transformers share. Neither ever changes. */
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
  }

  /** The spec that was fitted. */
  get spec(): Source {
    return this.#spec;
  }

  static recordOf(fitted: Fitted): FitRecord {
    return fitted.#record;
  }
}

export const { recordOf } = Fitted;

type FittedClass<Source extends Spec, Result> = new (spec: Source, record: FitRecord) => Result;

const classesWithDetails = new WeakMap<Definition, unknown>();

/** Details are getters on a class made once for each definition, so a fit pays nothing for them. */
export function classWithDetails<Source extends Spec, Result extends Fitted>(
  definition: Definition,
  base: FittedClass<Source, Result>,
): FittedClass<Source, Result> {
  if (!classesWithDetails.has(definition)) {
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
    classesWithDetails.set(definition, WithDetails);
  }
  return classesWithDetails.get(definition) as FittedClass<Source, Result>;
}

/** The steps of every fit: check what the estimator accepts, fit, and gather the warnings. */
export function* recordFit(
  { kind, options, definition }: Spec,
  features: Features,
  classes: readonly Label[],
  fit: (warn: (message: string) => void) => unknown,
): Routine<FitRecord> {
  if (features.cols === 0) {
    throw new SepalError("invalid-input", `No column is left for ${kind} to learn from.`);
  }
  checkAccepted(features, kind, definition.accepts);
  const warnings: string[] = [];
  const state = yield* resultOf(
    fit((message) => {
      if (!warnings.includes(message)) warnings.push(message);
    }),
  );
  const { columns, named } = shapeOf(features);
  return { options, state, classes, columns, named, warnings };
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
