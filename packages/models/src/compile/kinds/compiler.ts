// What the compiler of each kind is given, and gives.

import type { AnyModel } from "../../contract/estimator-definition.js";
import type { FitRecord } from "../../contract/fitted.js";
import type { FeatureColumn, Features } from "../../data/features.js";
import type { Label } from "../../data/labels.js";
import type { FittedTransformer } from "../../transform/transformer.js";
import { runtime } from "../calls.js";
import type { AnyStage, Decide, Explain, IntervalOf, Outputs } from "../runtime/index.js";

/** What is known, while compiling, of the cells that will reach a stage. */
export interface Flow {
  readonly columns: readonly FeatureColumn[];
  readonly mayHaveMissing: boolean;
}

export interface CompiledStep {
  readonly stages: readonly AnyStage[];
  readonly output: Flow;
}

export interface CompiledModel {
  readonly stages: readonly AnyStage[];
  /** Where the label is not simply the most probable one. */
  readonly decide?: Decide;
  readonly intervalOf?: IntervalOf;
  /** A model's own contributions, and the features that they speak of. Made only when asked for. */
  explained?(): { readonly explain: Explain; readonly columns: Flow["columns"] } | undefined;
}

export interface Context {
  /** The level of intervals, if there are to be any. */
  readonly level?: number;
  /** Whether outputs go straight into the answer, so that nothing can magnify a rounding error. */
  readonly mayRound: boolean;
  step(step: FittedTransformer, input: Flow): CompiledStep;
  model(model: AnyModel, input: Flow): CompiledModel;
}

/** A fit's record, with the types that its kind gives it. */
export type Fit<State, Options = object> = Omit<FitRecord, "state" | "options"> & {
  readonly state: State;
  readonly options: Required<Options>;
  readonly classes: readonly Label[];
};

export type ModelCompiler = (fit: never, input: Flow, context: Context) => CompiledModel;

/** A step that is not made of other steps gives only its stages. Its output is found by running it. */
export type StepCompiler = (fit: never, input: Flow, context: Context) => CompiledStep | AnyStage[];

export function inSequence(stages: readonly AnyStage[]): Outputs {
  return stages.length === 1 ? (stages[0] as Outputs) : runtime.sequence(...stages);
}

/** A table of these columns whose cells are all missing. */
export function blankRows({ columns }: Flow, rows: number): Features {
  return {
    rows,
    cols: columns.length,
    data: new Float64Array(rows * columns.length).fill(Number.NaN),
    columns: columns.map((column) =>
      column.kind === "string" ? { ...column, categories: [] } : column,
    ),
    named: true,
    mayHaveMissing: rows > 0,
  };
}

/** A model whose input first goes through some stages. */
export function behind(stages: readonly AnyStage[], model: CompiledModel): CompiledModel {
  if (stages.length === 0) return model;
  const prepare = inSequence(stages);
  return {
    stages: [...stages, ...model.stages],
    decide: model.decide,
    intervalOf: model.intervalOf && runtime.after(prepare, model.intervalOf),
    explained() {
      const own = model.explained?.();
      return own && { ...own, explain: runtime.after(prepare, own.explain) };
    },
  };
}
