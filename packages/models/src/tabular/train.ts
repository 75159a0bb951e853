// The training of a tabular network for any task.
import { checkLimit, Random, SepalError } from "@sepal/linalg";
import { holdOut, weightedRows } from "../data/hold-out.js";
import type { TrainingSet } from "../data/training-set.js";
import type { Architecture } from "../dense/network.js";
import type { Routine } from "../runtime/job.js";
import { descend } from "./descent.js";
import { type PackedExamples, packExamples } from "./examples.js";
import { type FittedNetwork, inSteps } from "./fitted-network.js";
import { chooseInputs } from "./knots.js";
import { layoutOf, startParameters, toDenseNetwork } from "./layout.js";
import type { TabularOptions } from "./options.js";
import { Trainer } from "./trainer.js";
import { kernel } from "./training.wasm.js";
import { T } from "./tuning.js";

/** What differs between a network for classes and one for numbers. */
export interface TabularProblem<Data extends TrainingSet> {
  readonly kind: string;
  readonly output: Architecture["output"];
  /** For each output, the best guess without the columns. */
  readonly biases: readonly number[];
  /** The targets as the network learns them. */
  targetsOf(data: Data): Float64Array;
}

interface Part<Data> {
  readonly data: Data;
  readonly rows: Int32Array;
}

/** The rows to train on and, with early stopping, those that tell the best epoch. */
function divide<Data extends TrainingSet>(
  kind: string,
  data: Data,
  { earlyStopping, validationFraction }: Required<TabularOptions>,
  random: Random,
): [training: Part<Data>, validation?: Part<Data>] {
  const rows = weightedRows(data);
  if (!earlyStopping) return [{ data, rows }];
  const given = data.validation && { data: data.validation, rows: weightedRows(data.validation) };
  if (given?.rows.length) return [{ data, rows }, given];
  const size =
    validationFraction < 1 && validationFraction * rows.length < 2 ? 2 : validationFraction;
  const { kept, heldOut } = holdOut(kind, data, rows, size, random);
  return [
    { data, rows: kept },
    { data, rows: heldOut },
  ];
}

function batchRowsFor(rows: number, { batchSize }: Required<TabularOptions>): number {
  if (batchSize !== "auto") return Math.min(batchSize, rows);
  return 4 * Math.max(4, Math.min(64, Math.round(rows / T.steps / 4)));
}

export function* trainTabular<Data extends TrainingSet>(
  { kind, output, biases, targetsOf }: TabularProblem<Data>,
  data: Data,
  options: Required<TabularOptions>,
): Routine<FittedNetwork> {
  const random = new Random(options.seed);
  const [training, validation] = divide(kind, data, options, random);
  const inputs = yield* chooseInputs(data.features, training.rows, random);
  const layout = layoutOf(inputs, options.embeddingSize, [
    ...options.hiddenLayerSizes,
    biases.length,
  ]);
  checkLimit("cells", layout.size, "The network");
  const workspace = kernel.acquire();
  try {
    const pack = (part: Part<Data>): Routine<PackedExamples> =>
      packExamples(workspace, inputs, { ...part.data, targets: targetsOf(part.data) }, part.rows);
    const start = startParameters(layout, biases, random);
    const batchRows = batchRowsFor(training.rows.length, options);
    const { parameters, points, ...progress } = yield* descend(
      new Trainer(workspace, layout, output, start, batchRows, random),
      yield* pack(training),
      validation && (yield* pack(validation)),
      options,
      random,
    );
    if (!parameters.every(Number.isFinite)) {
      throw new SepalError("fit-failed", `${kind}: the weights overflowed. Lower learningRate.`, {
        option: "learningRate",
        value: options.learningRate,
      });
    }
    return { ...inSteps(toDenseNetwork(layout, parameters, points)), ...progress };
  } finally {
    workspace.release();
  }
}
