// The training of a tabular network for any task.
import { checkLimit, message, Random, SepalError } from "@sepal/linalg";
import { holdOut, weightedRows } from "../data/hold-out.js";
import type { TrainingSet } from "../data/training-set.js";
import type { Architecture } from "../dense/network.js";
import type { Routine } from "../runtime/job.js";
import { within } from "../runtime/routine.js";
import { descend } from "./descent.js";
import { type PackedExamples, packExamples } from "./examples.js";
import { type FittedNetwork, inSteps } from "./fitted-network.js";
import { chooseInputs } from "./knots.js";
import { layoutOf, startParameters, toDenseNetwork } from "./layout.js";
import type { TabularOptions } from "./options.js";
import { Trainer } from "./trainer.js";
import { kernel, TILE_ROWS } from "./training.wasm.js";

/** Batches of the automatic size aim at this. */
const STEPS_PER_EPOCH = 32;
const MIN_BATCH_ROWS = 16;
const MAX_BATCH_ROWS = 256;
const MIN_HELD_OUT = 2;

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

function batchRowsFor(rows: number, { batchSize }: Required<TabularOptions>): number {
  if (batchSize !== "auto") return Math.min(batchSize, rows);
  const wanted = TILE_ROWS * Math.round(rows / STEPS_PER_EPOCH / TILE_ROWS);
  return Math.max(MIN_BATCH_ROWS, Math.min(MAX_BATCH_ROWS, wanted));
}

function* trainOn<Data extends TrainingSet>(
  { kind, output, biases, targetsOf }: TabularProblem<Data>,
  options: Required<TabularOptions>,
  training: Part<Data>,
  validation?: Part<Data>,
): Routine<FittedNetwork> {
  const random = new Random(options.seed);
  const inputs = yield* chooseInputs(training.data.features, training.rows, random);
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
      throw new SepalError(
        "fit-failed",
        message`${kind}: the weights overflowed. Lower ${{ option: "learningRate" }}.`,
        {
          option: "learningRate",
          value: options.learningRate,
        },
      );
    }
    return { ...inSteps(toDenseNetwork(layout, parameters, points)), ...progress };
  } finally {
    workspace.release();
  }
}

export function* trainTabular<Data extends TrainingSet>(
  problem: TabularProblem<Data>,
  data: Data,
  options: Required<TabularOptions>,
): Routine<FittedNetwork> {
  const all = { data, rows: weightedRows(data) };
  if (!options.earlyStopping) return yield* trainOn(problem, options, all);
  const given = data.validation && { data: data.validation, rows: weightedRows(data.validation) };
  if (given?.rows.length) return yield* trainOn(problem, options, all, given);

  const { validationFraction: share, seed } = options;
  const size = share < 1 && share * all.rows.length < MIN_HELD_OUT ? MIN_HELD_OUT : share;
  const { kept, heldOut } = holdOut(problem.kind, data, all.rows, size, new Random(seed));
  const trial = yield* within(
    0,
    0.5,
    trainOn(problem, options, { data, rows: kept }, { data, rows: heldOut }),
  );
  const final = yield* within(0.5, 1, trainOn(problem, { ...options, maxIter: trial.nIter }, all));
  return { ...final, validationLosses: trial.validationLosses };
}
