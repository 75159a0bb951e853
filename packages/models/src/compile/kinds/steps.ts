import type { Branch } from "../../compose/columns.js";
import type { ChainDetails } from "../../compose/pipeline.js";
import { deviationsOf, type PCAOptions, type State as PCAState } from "../../linear/pca.js";
import type { AffineOptions } from "../../preprocess/affine.js";
import { assemble, copyOf } from "../../preprocess/assemble.js";
import type { Category } from "../../preprocess/categories.js";
import type { Bounds } from "../../preprocess/clip-to-range.js";
import type { Encoding, Encodings } from "../../preprocess/encode/encodings.js";
import type { Categories, Scaling } from "../../preprocess/encode/values.js";
import { keptOf } from "../../preprocess/imputer.js";
import type { MinMaxScalerOptions } from "../../preprocess/min-max-scaler.js";
import {
  type Encoding as OneHotEncoding,
  type OneHotOptions,
  slotsOf,
} from "../../preprocess/one-hot.js";
import type { Directions } from "../../preprocess/project/directions.js";
import { originOf } from "../../tasks/attribution.js";
import type { FittedTransformer } from "../../transform/transformer.js";
import { runtime } from "../calls.js";
import type { AnyStage, CellEncoder } from "../runtime/index.js";
import {
  blankRows,
  type CompiledStep,
  type Context,
  type Fit,
  type Flow,
  inSequence,
  type StepCompiler,
} from "./compiler.js";

type Arrays<Name extends string> = Record<Name, Float64Array>;

function valueEncoder(learned: Scaling | Categories): CellEncoder {
  return "fill" in learned
    ? runtime.scaled(learned.fill ?? Number.NaN, learned.centre, learned.scale)
    : runtime.indicators(learned.categories);
}

function encoderFor({ encoder, learned }: Encoding): CellEncoder {
  switch (encoder) {
    case "unchanged":
    case "placeholder":
      return runtime[encoder];
    case "scaled":
    case "categoryIndicators":
      return valueEncoder(learned);
    case "missingIndicator":
      return runtime.indicators([null]);
    case "datePart":
      return runtime.datePart(learned.part, valueEncoder(learned.as));
    case "targetMeans": {
      const { names: _, smooth: __, ...table } = learned;
      return runtime.targetMeans(table);
    }
    case "textTerms":
      return runtime.textTerms(learned.vocabulary);
    case "textScore":
      return runtime.textScore(learned);
  }
}

function encodings({ state }: Fit<Encodings>): AnyStage[] {
  const cols = state.map(({ col }) => col);
  return [runtime.encoded(cols, state.map(encoderFor)), runtime.finite];
}

function oneHot(
  { state, options }: Fit<readonly OneHotEncoding[], OneHotOptions>,
  input: Flow,
): AnyStage[] {
  const { drop, handleUnknown } = options;
  const encoders = state.map((encoding, col) => {
    const [width] = slotsOf(encoding, options);
    return runtime.oneHot(originOf(input.columns[col]), width, encoding, { drop, handleUnknown });
  });
  return [runtime.encoded([...state.keys()], encoders)];
}

function imputer({ state }: Fit<readonly Category[]>, { columns }: Flow): AnyStage[] {
  const kept = keptOf(state);
  const fills = kept.map((col) =>
    columns[col].kind === "string" ? String(state[col]) : Number(state[col]) || 0,
  );
  const selection = kept.length < state.length ? [runtime.selected(Int32Array.from(kept))] : [];
  return [...selection, runtime.filled(fills)];
}

/** Centring, and then a layer with no biases. */
function pca({ state, options }: Fit<PCAState, PCAOptions>): AnyStage[] {
  const { means, components, variances } = state;
  const weights = new Float64Array(components.length + variances.length);
  components.forEach((weight, at) => {
    weights[at + Math.floor(at / means.length)] = weight;
  });
  return [
    runtime.rescaled(
      means,
      means.map(() => 1),
    ),
    runtime.layer(weights),
    ...(options.whiten
      ? [
          runtime.rescaled(
            variances.map(() => 0),
            deviationsOf(state),
          ),
        ]
      : []),
    runtime.finite,
  ];
}

export function inTurn(
  steps: readonly FittedTransformer[],
  input: Flow,
  context: Context,
): CompiledStep {
  return steps.reduce<CompiledStep>(
    (before, step) => {
      const { stages, output } = context.step(step, before.output);
      return { stages: [...before.stages, ...stages], output };
    },
    { stages: [], output: input },
  );
}

function columns({ state }: Fit<readonly Branch[]>, input: Flow, context: Context): CompiledStep {
  const branches = state
    .filter(({ selected }) => selected.length > 0)
    .map(({ selected, transformer }) => {
      const own = { ...input, columns: Array.from(selected, (col) => input.columns[col]) };
      const { stages, output } = inTurn(transformer ? [transformer] : [], own, context);
      return { stage: inSequence([runtime.selected(selected), ...stages]), output };
    });
  const parts = branches.map(({ output }) => copyOf(blankRows(output, 0)));
  return {
    stages: [runtime.sideBySide(...branches.map(({ stage }) => stage))],
    output: {
      columns: assemble(blankRows(input, 0), parts, "The output of columns").columns,
      mayHaveMissing: branches.some(({ output }) => output.mayHaveMissing),
    },
  };
}

export const STEPS: Readonly<Record<string, StepCompiler>> = {
  affine: ({ options }: Fit<null, AffineOptions>) => [
    runtime.affine(options.scale, options.offset),
    runtime.finite,
  ],
  autoPrepare: encodings,
  chain: ({ state }: Fit<ChainDetails>, input, context) => inTurn(state.steps, input, context),
  clipToRange: ({ state }: Fit<Bounds>) => [runtime.clipped(state)],
  columns,
  dateParts: encodings,
  imputer,
  minMaxScaler: ({ state, options }: Fit<Arrays<"min" | "max">, MinMaxScalerOptions>) => [
    runtime.minMaxScaled(state, options),
    runtime.finite,
  ],
  oneHot,
  pca,
  projections: ({ state }: Fit<Directions>) => [runtime.projected(state)],
  selectKBest: ({ state }: Fit<{ selected: Int32Array }>) => [runtime.selected(state.selected)],
  signedLog: () => [runtime.signedLogs],
  standardScaler: ({ state }: Fit<Arrays<"means" | "scales">>) => [
    runtime.rescaled(state.means, state.scales),
    runtime.finite,
  ],
  targetEncoder: encodings,
  textFeatures: encodings,
};
