import type { Routine } from "../runtime/job.js";
import type { Team } from "../runtime/team.js";
import {
  featureOf,
  isCategorical,
  isLeaf,
  nodeCount,
  SET_WORDS,
  type Tree,
} from "../tree/format/tree.js";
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

/** The binned table and its running scores, in a kernel's memory. */
export class Booster {
  readonly #workspace: Workspace;
  readonly #team: Team<StepName>;
  readonly #settings: Layout["settings"];
  readonly #objective: Objective;
  readonly #binning: Binning;
  /** What a split costs apart from its rows, in cells. */
  readonly #splitCells: number;

  constructor(
    workspace: Workspace,
    team: Team<StepName>,
    { settings }: Layout,
    objective: Objective,
    binning: Binning,
  ) {
    const binTotal = binning.edges.reduce((total, { length }) => total + length + 2, 0);
    workspace.configure(withHistograms(workspace, settings, binTotal));
    this.#workspace = workspace;
    this.#team = team;
    this.#settings = settings;
    this.#objective = objective;
    this.#binning = binning;
    this.#splitCells = 16 * binTotal;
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
    const { shardCount, loss } = this.#settings;
    const { baseline, start, classCount } = this.#objective;
    for (let output = baseline.length - start.length; output < baseline.length; output++) {
      kernel.beginTree();
      if (loss === PINBALL) yield* team.run("countTies", shardCount);
      if (classCount === 0) yield* team.run("measureGradients", shardCount);
      kernel.chooseUnits();
      yield* this.#grow();
      const leaves = kernel.writeLeaves();
      if (loss === PINBALL) yield* team.run("refitLeaf", leaves);
      const setWords = kernel.setCount() * SET_WORDS;
      const tree = takeTree(workspace, this.#settings, 2 * leaves - 1, leaves, setWords);
      if (loss === PINBALL) this.#keepMonotonic(tree);
      yield* team.run("addTree", shardCount);
      trees.push(this.#inUsersUnits(tree, output));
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

  *#grow(): Routine<void> {
    const kernel = this.#workspace.exports;
    const team = this.#team;
    const { shardCount, columnsPerTree } = this.#settings;
    yield* team.run("fillRoot", shardCount);
    kernel.openRoot();
    for (let cells = CELLS_BETWEEN_PAUSES; ; ) {
      if (cells >= CELLS_BETWEEN_PAUSES) {
        cells = 0;
        yield;
      }
      yield* team.run("searchColumns", shardCount);
      const rows = kernel.splitBest();
      if (rows === 0) return;
      yield* team.run("fillLeaves", shardCount);
      cells += rows * columnsPerTree + this.#splitCells;
    }
  }

  /** Refitted leaves know nothing of the constraints. */
  #keepMonotonic(tree: Tree): void {
    const { directions } = this.#binning;
    if (!directions.some(Boolean)) return;
    restoreMonotonicity(tree, directions);
    this.#workspace.f64.set(tree.values, this.#settings.values / 8);
  }

  #inUsersUnits(tree: Tree, output: number): Tree {
    const { thresholds, values } = tree;
    const scale = scoresValues(this.#objective) ? this.#objective.scale : 1;
    for (let leaf = 0; leaf < values.length; leaf++) values[leaf] *= scale;
    tree.outputs.fill(output);
    for (let node = 0; node < nodeCount(tree); node++) {
      if (isLeaf(tree, node) || isCategorical(tree, node)) continue;
      // The last bin has no upper edge: that cut sends only missing values right.
      thresholds[node] =
        this.#binning.edges[featureOf(tree, node)][thresholds[node] - 1] ?? Number.MAX_VALUE;
    }
    return tree;
  }
}
