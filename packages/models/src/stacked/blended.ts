import { combine, Matrix, SepalError } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Contributions, Learned } from "../contract/definition.js";
import { defineEstimator, type Estimator, train } from "../contract/estimator.js";
import { recordOf } from "../contract/fitted.js";
import { contributionsOf, outputsOf, ownContributions, warmUp } from "../contract/inference.js";
import { usesOf } from "../contract/input-schema.js";
import { estimatorRule, modelRule } from "../contract/nested-rules.js";
import type { Predictor } from "../contract/predictor.js";
import { ACCEPTS_ALL, type Features, takeRows } from "../data/features.js";
import { within } from "../runtime/routine.js";
import { againstReference, type ReferenceRow } from "../tasks/against-reference.js";
import { placesAmong, type Shares, TO_OUTPUTS, throughLink } from "../tasks/attribution.js";
import { referenceRowOf } from "./reference-row.js";

export interface BlendedOptions {
  /** Estimators of one task. */
  readonly members: readonly Estimator[];
  /** One for each member. They add up to 1. */
  readonly weights: readonly number[];
}

export interface BlendedDetails {
  /** The members that have a weight. Each is the mean of its models, one for each fold. */
  readonly members: { readonly weight: number; readonly models: Predictor[] }[];
}

export interface BlendedState {
  readonly models: readonly (readonly Predictor[])[];
  /** What `explain` compares a row with, for members that have no contributions of their own. */
  readonly reference: ReferenceRow;
}

type Blend = Learned<BlendedOptions, BlendedState>;

const SUM_TOLERANCE = 1e-9;

function usedByAny(models: BlendedState["models"]): boolean[] {
  const uses = models.flat().map((model) => usesOf(model));
  return uses[0].map((_, col) => uses.some((used) => used[col]));
}

export function blendedState(models: BlendedState["models"], features: Features): BlendedState {
  return { models, reference: referenceRowOf(features, usedByAny(models)) };
}

export function weighted({ state, options }: Blend): { model: Predictor; weight: number }[] {
  return state.models.flatMap((models, member) =>
    models.map((model) => ({ model, weight: options.weights[member] / models.length })),
  );
}

/** A fold's model may have seen only some of the classes. */
function aligned(blend: Blend, model: Predictor, outputs: Matrix): Matrix {
  const own = { outputs, predicted: new Int32Array(0) };
  return model.spec.task.align?.(own, recordOf(model), blend, () => {}).outputs ?? outputs;
}

function predict(blend: Blend, features: Features): Matrix {
  const mean = new Matrix(features.rows, blend.options.members[0].task.outputWidth(blend));
  for (const { model, weight } of weighted(blend)) {
    const { data } = aligned(blend, model, outputsOf(model, features));
    combine(mean.data, mean.data, weight, data);
  }
  return mean;
}

/** How a member is explained: by its own contributions, if they are those of the blend's columns. */
interface Method {
  /** The blend's column for each of its features. */
  readonly places: readonly number[];
  /** The columns that it uses, if it is compared with the reference row. */
  readonly used?: readonly boolean[];
}

const methods = new WeakMap<Predictor, Method>();

/** A trial on no rows tells it, so no contributions are worked out only to be thrown away. */
function methodOf(model: Predictor, features: Features): Method {
  let method = methods.get(model);
  if (method) return method;
  const own = ownContributions(model, takeRows(features, new Int32Array(0)));
  const places = own && placesAmong(features.columns, own.columns);
  method = places ? { places } : { places: [...features.columns.keys()], used: usesOf(model) };
  methods.set(model, method);
  return method;
}

/** A member's contributions to the blend's outputs. */
function sharesOf(blend: Blend, model: Predictor, features: Features, { used }: Method): Shares {
  if (used) {
    return againstReference(blend.state.reference, used, features, (rows) =>
      aligned(blend, model, outputsOf(model, rows)),
    );
  }
  const own = contributionsOf(model, features);
  return throughLink(own, (sums) => aligned(blend, model, TO_OUTPUTS[own.scale](sums)));
}

function explain(blend: Blend, features: Features): Contributions {
  const { task } = blend.options.members[0];
  const { rows, cols } = features;
  const base = new Float64Array(task.outputWidth(blend));
  const values = Array.from(base, () => new Matrix(rows, cols));
  for (const { model, weight } of weighted(blend)) {
    const method = methodOf(model, features);
    const shares = sharesOf(blend, model, features, method);
    for (const [output, { data }] of shares.values.entries()) {
      base[output] += weight * shares.base[output];
      for (let row = 0, cell = 0; row < rows; row++) {
        for (const col of method.places)
          values[output].data[row * cols + col] += weight * data[cell++];
      }
    }
  }
  return { scale: task.outputScale, base, values };
}

/** A weighted mean of models. `blend` in `@sepal/eval` chooses the weights, and fits on folds. */
export const blended = defineEstimator<BlendedOptions, BlendedState, BlendedDetails>({
  kind: "blended",
  options: {
    members: [rules.listOf(estimatorRule(), 1)],
    weights: [rules.listOf(rules.positive())],
  },
  check({ members, weights }) {
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const isOneTask = members.every(({ task }) => task === members[0].task);
    if (isOneTask && weights.length === members.length && Math.abs(total - 1) < SUM_TOLERANCE)
      return;
    throw new SepalError(
      "invalid-option",
      "blended needs members of one task, with weights that add up to 1.",
    );
  },
  taskOf: ({ members }) => members[0].task,
  accepts: ACCEPTS_ALL,
  *fit(data, { members }, warn) {
    const models: Predictor[][] = [];
    for (const [index, member] of members.entries()) {
      const model = yield* within(
        index / members.length,
        (index + 1) / members.length,
        train(member, data),
      );
      model.warnings.forEach(warn);
      models.push([model]);
    }
    return blendedState(models, data.features);
  },
  predict,
  explain,
  uses: ({ state }) => usedByAny(state.models),
  *warmUp({ state }) {
    for (const model of state.models.flat()) yield* warmUp(model);
  },
  saved: (blend) =>
    rules.fields<BlendedState>({
      models: rules.listOfLength(
        rules.listOf(modelRule(blend, { mayLackClasses: true }), 1),
        blend.options.members.length,
      ),
      reference: rules.listOfLength(
        rules.orNull(rules.either(rules.finite(), rules.text())),
        blend.columns.length,
      ),
    }),
  details: {
    members: ({ state, options }) =>
      state.models.map((models, member) => ({
        weight: options.weights[member],
        models: [...models],
      })),
  },
});
