import type { Routine } from "../runtime/job.js";
import type { Team } from "../runtime/team.js";
import { SET_WORDS, type Tree } from "../tree/format/tree.js";
import { takeTree } from "../tree/format/tree-buffers.js";
import type { Binning } from "./binning.js";
import { PINBALL, type Workspace } from "./boost.wasm.js";
import { type Layout, scoresValues, withHistograms } from "./layout.js";
import { restoreMonotonicity } from "./monotonic.js";
import type { Objective } from "./objective.js";
import type { Sample, Samples } from "./sample.js";
import type { StepName } from "./steps.js";

/** About 10 ms of growing. */
const CELLS_BETWEEN_PAUSES = 2e7;

function scaleValues({ values }: Tree, factor: number): void {
  for (let leaf = 0; leaf < values.length; leaf++) values[leaf] *= factor;
}

/** The binned table and its running scores, in a kernel's memory. */
export class Booster {
  readonly #workspace: Workspace;
  readonly #team: Team<StepName>;
  readonly #settings: Layout["settings"];
  readonly #objective: Objective;
  readonly #binning: Binning;

  constructor(
    workspace: Workspace,
    team: Team<StepName>,
    { settings }: Layout,
    objective: Objective,
    binning: Binning,
  ) {
    const binTotal = binning.edges.reduce((total, { length }) => total + length + 2, 0);
    workspace.configure(withHistograms(workspace, settings, binTotal));
    for (const [col, edges] of binning.edges.entries())
      workspace.exports.keepEdges(col, workspace.put(edges));
    this.#workspace = workspace;
    this.#team = team;
    this.#settings = settings;
    this.#objective = objective;
    this.#binning = binning;
  }

  /** Comes before the first round. */
  *start({ training, heldOut }: Samples, seed: number): Routine<void> {
    const { f64, exports } = this.#workspace;
    const { rows, heldOutStart, scores, shardCount } = this.#settings;
    this.#writeRows(training, 0, heldOutStart);
    this.#writeRows(heldOut, heldOutStart, rows);
    const { start } = this.#objective;
    for (let output = 0, at = scores / 8; output < start.length; output++, at += rows)
      f64.fill(start[output], at, at + rows);
    exports.start(seed);
    yield* this.#team.run("updatePredictions", shardCount);
  }

  /** Adds a tree for each output. Of two classes, the first keeps the logit 0 and needs none. */
  *round(trees: Tree[]): Routine<void> {
    const workspace = this.#workspace;
    const kernel = workspace.exports;
    const team = this.#team;
    const { shardCount, outputCount, loss } = this.#settings;
    const { classCount, scale } = this.#objective;
    for (let output = 0; output < outputCount; output++) {
      kernel.beginTree();
      if (loss === PINBALL) yield* team.run("countTies", shardCount);
      if (classCount === 0) yield* team.run("measureGradients", shardCount);
      kernel.chooseUnits();
      yield* team.run("fillRoot", shardCount);
      kernel.openRoot();
      if (shardCount > 1) yield* this.#growTogether();
      else {
        do yield;
        while (!kernel.growAlone(CELLS_BETWEEN_PAUSES));
      }
      const leaves = kernel.writeLeaves();
      if (loss === PINBALL) yield* team.run("refitLeaf", leaves);
      const setWords = kernel.setCount() * SET_WORDS;
      const tree = takeTree(workspace, this.#settings, 2 * leaves - 1, leaves, setWords);
      if (loss === PINBALL) this.#keepMonotonic(tree);
      yield* team.run("addTree", shardCount);
      if (scoresValues(this.#objective)) scaleValues(tree, scale);
      trees.push(tree);
    }
  }

  /** On the objective's scale. */
  *heldOutLoss(): Routine<number> {
    yield* this.#team.run("measureLoss", this.#settings.shardCount);
    return this.#workspace.exports.heldOutLoss();
  }

  /** For each column, the gain of all its splits so far. */
  gains(): Float64Array {
    return this.#workspace.takeFloats(this.#settings.gains, this.#settings.cols);
  }

  /** Writes a sample's targets and weights from `first`, and zeros after them up to `end`. */
  #writeRows({ targets, weights }: Sample, first: number, end: number): void {
    const { f64 } = this.#workspace;
    const { offset, scale } = this.#objective;
    const [ownTargets, ownWeights] = [this.#settings.targets, this.#settings.weights].map((at) =>
      f64.subarray(at / 8 + first, at / 8 + end).fill(0, targets.length),
    );
    for (let i = 0; i < targets.length; i++) ownTargets[i] = (targets[i] - offset) / scale;
    if (weights) ownWeights.set(weights);
    else ownWeights.fill(1, 0, targets.length);
  }

  *#growTogether(): Routine<void> {
    const { shardCount } = this.#settings;
    for (;;) {
      yield;
      yield* this.#team.run("searchColumns", shardCount);
      if (this.#workspace.exports.splitBest() === 0) return;
      yield* this.#team.run("fillLeaves", shardCount);
    }
  }

  /** Refitted leaves know nothing of the constraints. */
  #keepMonotonic(tree: Tree): void {
    const { directions } = this.#binning;
    if (!directions.some(Boolean)) return;
    restoreMonotonicity(tree, directions);
    this.#workspace.f64.set(tree.values, this.#settings.values / 8);
  }
}
