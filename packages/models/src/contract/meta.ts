// A meta-estimator, such as a search, ends as an ordinary model. So must whatever holds one.
import type { AnyEstimator, EstimatorDefinition } from "./estimator-definition.js";
import { type Fitted, modelsIn, Spec, withOptions } from "./fitted.js";

/** For each model that an estimator with a meta-estimator in it gave, that estimator. */
const origins = new WeakMap<Fitted, Spec>();
/** Every fit asks, and a search fits one spec thousands of times. */
const fitsInOptions = new WeakMap<Spec, number>();

function innerFits(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((sum, item) => sum + innerFits(item), 0);
  if (!(value instanceof Spec)) return 0;
  const { definition, options } = value as Spec<EstimatorDefinition>;
  if (definition.meta) return definition.meta.fits;
  let fits = fitsInOptions.get(value);
  if (fits === undefined) {
    fits = innerFits(Object.values(options));
    fitsInOptions.set(value, fits);
  }
  return fits;
}

/** Whether an estimator is a meta-estimator or has one among its options. If not, it is plain data. */
export function holdsMeta(value: unknown): boolean {
  return innerFits(value) > 0;
}

/** About how many fits of plain estimators one fit of this takes. */
export function fitsOf(spec: Spec): number {
  return innerFits(spec) || 1;
}

export function recordOrigin<Model extends Fitted>(model: Model, spec: Spec): Model {
  origins.set(model, spec);
  return model;
}

/** A composite's spec, with what each meta-estimator in its options came to in its fitted state. */
export function withWinners(spec: AnyEstimator, state: unknown): AnyEstimator {
  const members = modelsIn(state);
  const settle = (value: unknown): unknown =>
    Array.isArray(value)
      ? value.map(settle)
      : (members.find((member) => origins.get(member) === value)?.spec ?? value);
  const unsettled = Object.entries(spec.options).filter(([, value]) => holdsMeta(value));
  return withOptions(
    spec,
    Object.fromEntries(unsettled.map(([name, value]) => [name, settle(value)])),
  );
}
