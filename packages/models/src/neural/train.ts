// The training of a network for any task.
import { checkLimit, message, Random, SepalError } from "@sepal/linalg";
import type { Warn } from "../contract/definition.js";
import { holdOut, weightedRows } from "../data/hold-out.js";
import type { TrainingSet } from "../data/training-set.js";
import { Batches } from "../dense/batches.js";
import { type Architecture, Network, parameterCount } from "../dense/network.js";
import { kernel } from "../dense/network.wasm.js";
import { minimise, type Objective } from "../optimise/lbfgs.js";
import type { Routine } from "../runtime/job.js";
import { scalingAdvice } from "../statistics/scaling-advice.js";
import { descend, type Schedule, type Training } from "./descent.js";
import type { NetworkOptions } from "./mlp-options.js";
import { startParameters } from "./start-parameters.js";

const NARROWER = message`Lower ${{ option: "hiddenLayerSizes" }}.`;

/** For a classifier, a loss that is higher by this much gives the right class a third of the probability. */
const CLEARLY_WORSE = Math.log(3);

/** What differs between a network for classes and one for numbers. */
export interface NetworkProblem<Data extends TrainingSet> {
  readonly kind: string;
  readonly architecture: Architecture;
  /** The loss of a model that ignores the columns. */
  readonly lossOfGuessing: number;
  /** The targets as the network learns them. */
  targetsOf(data: Data): Float64Array;
  /** Restates `initialWeights` for those targets, in place. */
  adaptStart?(parameters: Float64Array): void;
  /** How well the network does on some training rows. Higher is better. */
  score(batches: Batches, rows: Int32Array): Routine<number>;
}

function* trainByLbfgs(
  kind: string,
  batches: Batches,
  rows: Int32Array,
  start: Float64Array,
  { maxIter, tol, alpha }: Required<NetworkOptions>,
): Routine<Training> {
  const { network } = batches;
  const objective: Objective = {
    *evaluate(point, gradient) {
      network.setParameters(point);
      const loss = yield* batches.trainingLoss(rows, 0, rows.length, alpha);
      network.readGradient(gradient);
      return loss;
    },
    isFlat: (gradient) => gradient.every((slope) => Math.abs(slope) <= tol),
  };
  const { point, losses, status } = yield* minimise(objective, start, maxIter);
  if (!Number.isFinite(losses[0])) {
    throw new SepalError(
      "fit-failed",
      `${kind} cannot start: the values are so large that its loss overflows. Put standardScaler() before it in a pipeline.`,
    );
  }
  return {
    parameters: point,
    lossCurve: Float64Array.from(losses.slice(0, -1)),
    validationScores: new Float64Array(0),
    // A minimum may lie on a kink of ReLU, where the gradient never flattens.
    converged: status === "converged" || (status === "stalled" && losses.length > 1),
  };
}

/** The rows to train on and, with early stopping, what tells the best epoch. */
function* scheduleFor<Data extends TrainingSet>(
  problem: NetworkProblem<Data>,
  data: Data,
  batches: Batches,
  rows: Int32Array,
  { earlyStopping, validationFraction }: Required<NetworkOptions>,
  random: Random,
): Routine<Schedule> {
  if (!earlyStopping) return { rows };
  const { validation } = data;
  const validationRows = validation ? weightedRows(validation) : undefined;
  if (validation && validationRows?.length) {
    const examples = { ...validation, targets: problem.targetsOf(validation) };
    const others = yield* Batches.of(batches.network, examples);
    return {
      rows,
      *validate() {
        return -(yield* others.plainLoss(validationRows));
      },
    };
  }
  const { kept, heldOut } = holdOut(problem.kind, data, rows, validationFraction, random);
  return { rows: kept, validate: () => problem.score(batches, heldOut) };
}

function warnIfUnfinished(
  { kind, lossOfGuessing }: NetworkProblem<never>,
  { features }: TrainingSet,
  { converged, lossCurve }: Training,
  { nIterNoChange, solver, maxIter }: Required<NetworkOptions>,
  warn: Warn,
): void {
  const loss = lossCurve.at(-1) ?? 0;
  if (!converged && (nIterNoChange !== null || solver === "lbfgs")) {
    warn(
      `${kind} did not converge within maxIter (${maxIter}). Raise it.${scalingAdvice(features)}`,
    );
  } else if (loss > lossOfGuessing + CLEARLY_WORSE) {
    warn(
      `${kind} ended with a loss of ${loss.toPrecision(3)}, which is worse than guessing. Lower learningRateInit.${scalingAdvice(features)}`,
    );
  }
}

export function* trainNetwork<Data extends TrainingSet>(
  problem: NetworkProblem<Data>,
  data: Data,
  options: Required<NetworkOptions>,
  warn: Warn,
): Routine<Training> {
  const { kind, architecture } = problem;
  checkLimit("cells", parameterCount(architecture.sizes), "The network", NARROWER);
  const random = new Random(options.seed);
  const rows = weightedRows(data);
  const workspace = kernel.acquire();
  try {
    const network = new Network(workspace, architecture, rows.length);
    const start = yield* startParameters(kind, architecture.sizes, options, random);
    if (options.initialWeights) problem.adaptStart?.(start);
    yield;
    network.setParameters(start);
    const batches = yield* Batches.of(network, { ...data, targets: problem.targetsOf(data) });
    const schedule = yield* scheduleFor(problem, data, batches, rows, options, random);
    yield;
    const training = yield* options.solver === "lbfgs"
      ? trainByLbfgs(kind, batches, rows, start, options)
      : descend(kind, data.features, batches, schedule, options, random);
    warnIfUnfinished(problem, data, training, options, warn);
    return training;
  } finally {
    workspace.release();
  }
}
