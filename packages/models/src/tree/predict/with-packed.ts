// Decides which models stay packed between calls. Each that does holds a workspace, and a browser
// allows only about a hundred of those.
import { type Tree, totalNodeCount } from "../format/tree.js";
import { type PackedTrees, pack, type Rows } from "./pack-trees.js";
import { kernel } from "./predict.wasm.js";

/** A smaller model is packed again in about the time that a call takes anyway. */
const RESIDENT_NODES = 2_000;
/** A larger one keeps its workspace for life. Memory runs out before a hundred of them do. */
const PERMANENT_NODES = 500_000;
/** Those in between take turns. */
const MAX_RESIDENTS = 16;

interface Residence {
  packed?: PackedTrees;
}

const residencesWithGaps = new WeakMap<readonly Tree[], Residence>();
const residencesWithout = new WeakMap<readonly Tree[], Residence>();
/** The oldest first. */
const takingTurns: Residence[] = [];

function moveIn(trees: readonly Tree[], gaps: boolean, nodes: number): Residence {
  const takesTurns = nodes < PERMANENT_NODES;
  const oldest = takesTurns && takingTurns.length === MAX_RESIDENTS && takingTurns.shift();
  if (oldest) {
    oldest.packed?.workspace.release();
    oldest.packed = undefined;
  }
  const residence = { packed: pack(trees, gaps, kernel.acquire()) };
  if (takesTurns) takingTurns.push(residence);
  return residence;
}

/** Runs a job on the packed trees. What it allocates in their workspace is freed afterwards. */
export function withPacked<Result>(
  trees: readonly Tree[],
  { mayHaveMissing }: Rows,
  job: (packed: PackedTrees) => Result,
): Result {
  const residences = mayHaveMissing ? residencesWithGaps : residencesWithout;
  if (!residences.get(trees)?.packed) {
    const nodes = totalNodeCount(trees);
    if (nodes < RESIDENT_NODES)
      return kernel.run((workspace) => job(pack(trees, mayHaveMissing, workspace)));
    residences.set(trees, moveIn(trees, mayHaveMissing, nodes));
  }
  const packed = residences.get(trees)?.packed as PackedTrees;
  const { top } = packed.workspace;
  try {
    return job(packed);
  } finally {
    packed.workspace.top = top;
  }
}
