// Decides which models stay packed between calls. Each that does holds a workspace, and a browser
// allows only about a hundred of those.
import { type Tree, totalNodeCount } from "../format/tree.js";
import { type PackedTrees, pack, type Rows } from "./pack-trees.js";
import { kernel } from "./predict.wasm.js";

/** A smaller model is packed again in about the time that a call takes anyway. */
const MIN_CACHED_NODES = 256;
/** A larger one keeps its workspace for life. Memory runs out before a hundred of them do. */
const PERMANENT_NODES = 500_000;
/** Those in between take turns. There is room for all the members of an automatic model. */
const MAX_TAKING_TURNS = 56;

interface CacheEntry {
  packed?: PackedTrees;
}

const cacheWithMissing = new WeakMap<readonly Tree[], CacheEntry>();
const cacheWithout = new WeakMap<readonly Tree[], CacheEntry>();
/** The oldest first. */
const takingTurns: CacheEntry[] = [];

function packToKeep(trees: readonly Tree[], mayHaveMissing: boolean, nodes: number): CacheEntry {
  const takesTurns = nodes < PERMANENT_NODES;
  const oldest = takesTurns && takingTurns.length === MAX_TAKING_TURNS && takingTurns.shift();
  if (oldest) {
    oldest.packed?.workspace.release();
    oldest.packed = undefined;
  }
  const entry = { packed: pack(trees, mayHaveMissing, kernel.acquire()) };
  if (takesTurns) takingTurns.push(entry);
  return entry;
}

/** Runs a job on the packed trees. What it allocates in their workspace is freed afterwards. */
export function withPacked<Result>(
  trees: readonly Tree[],
  { mayHaveMissing }: Rows,
  job: (packed: PackedTrees) => Result,
): Result {
  const cache = mayHaveMissing ? cacheWithMissing : cacheWithout;
  if (!cache.get(trees)?.packed) {
    const nodes = totalNodeCount(trees);
    if (nodes < MIN_CACHED_NODES)
      return kernel.run((workspace) => job(pack(trees, mayHaveMissing, workspace)));
    cache.set(trees, packToKeep(trees, mayHaveMissing, nodes));
  }
  const packed = cache.get(trees)?.packed as PackedTrees;
  const { top } = packed.workspace;
  try {
    return job(packed);
  } finally {
    packed.workspace.top = top;
  }
}
