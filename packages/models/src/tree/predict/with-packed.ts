// Decides which models stay packed between calls, and where. A browser allows only about a hundred
// workspaces.
import { type Tree, totalNodeCount } from "../format/tree.js";
import { type PackedTrees, pack, type Rows } from "./pack-trees.js";
import { kernel, type Workspace } from "./predict.wasm.js";

/** A model this large stays packed for life, as does one that answers row after row. */
const PERMANENT_NODES = 500_000;
/** Those share a workspace until it holds this much, so a blend may have any number of members. */
const SHARED_BYTES = 16 * 2 ** 20;
/** Other models take turns. Each worker of a pool may fill these, so they are few. */
const TURNS = 16;
/** A smaller model is packed again in about the time of the call. */
const FEWEST_NODES = 2_000;

interface CacheEntry {
  packed?: PackedTrees;
}

const cacheWithMissing = new WeakMap<readonly Tree[], CacheEntry>();
const cacheWithout = new WeakMap<readonly Tree[], CacheEntry>();
/** The oldest first. */
const takingTurns: CacheEntry[] = [];
/** Once it is full, it lasts only as long as any of its models does. */
let shared: Workspace | undefined;

function packForLife(trees: readonly Tree[], X: Rows): CacheEntry {
  shared ??= kernel.acquire();
  const workspace = shared;
  try {
    return { packed: pack(trees, X, workspace) };
  } finally {
    if (workspace.top >= SHARED_BYTES) shared = undefined;
  }
}

function packForTurn(trees: readonly Tree[], X: Rows): CacheEntry {
  if (takingTurns.length === TURNS) {
    const oldest = takingTurns.shift() as CacheEntry;
    oldest.packed?.workspace.release();
    oldest.packed = undefined;
  }
  const entry = { packed: pack(trees, X, kernel.acquire()) };
  takingTurns.push(entry);
  return entry;
}

/** Runs a job on the packed trees. What it allocates in their workspace is freed afterwards, past their `end`. */
export function withPacked<Result>(
  trees: readonly Tree[],
  X: Rows,
  job: (packed: PackedTrees) => Result,
): Result {
  const { rows, mayHaveMissing } = X;
  const cache = mayHaveMissing ? cacheWithMissing : cacheWithout;
  if (!cache.get(trees)?.packed) {
    const nodes = totalNodeCount(trees);
    if (nodes >= PERMANENT_NODES || (rows === 1 && cache.has(trees))) {
      cache.set(trees, packForLife(trees, X));
    } else if (nodes >= FEWEST_NODES) {
      cache.set(trees, packForTurn(trees, X));
    } else {
      if (rows === 1) cache.set(trees, {});
      return kernel.run((workspace) => job(pack(trees, X, workspace)));
    }
  }
  const packed = cache.get(trees)?.packed as PackedTrees;
  const { top } = packed.workspace;
  try {
    return job(packed);
  } finally {
    packed.workspace.top = Math.max(top, packed.end);
  }
}
