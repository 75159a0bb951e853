// Decides which models stay packed between calls. Each that does holds a workspace, and a browser
// allows only about a hundred of those.
import { type Tree, totalNodeCount } from "../format/tree.js";
import { type PackedTrees, pack, type Rows } from "./pack-trees.js";
import { kernel } from "./predict.wasm.js";

/** A larger model keeps its workspace for life. Memory runs out before a hundred of them do. */
const PERMANENT_NODES = 500_000;

/** Smaller models take turns. One under `minNodes` is packed again in about the time of the call. */
interface Room {
  readonly minNodes: number;
  readonly models: number;
}

/** Each worker of a pool may fill this, so it is small. */
const FOR_BATCHES: Room = { minNodes: 2_000, models: 16 };
/** For a model that answers row after row. It holds all the members of an automatic model. */
const FOR_SERVING: Room = { minNodes: 256, models: 56 };

interface CacheEntry {
  packed?: PackedTrees;
}

const cacheWithMissing = new WeakMap<readonly Tree[], CacheEntry>();
const cacheWithout = new WeakMap<readonly Tree[], CacheEntry>();
/** The oldest first. */
const takingTurns: CacheEntry[] = [];

function packToKeep(
  trees: readonly Tree[],
  mayHaveMissing: boolean,
  nodes: number,
  room: Room,
): CacheEntry {
  const takesTurns = nodes < PERMANENT_NODES;
  while (takesTurns && takingTurns.length >= room.models) {
    const oldest = takingTurns.shift() as CacheEntry;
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
  { rows, mayHaveMissing }: Rows,
  job: (packed: PackedTrees) => Result,
): Result {
  const cache = mayHaveMissing ? cacheWithMissing : cacheWithout;
  if (!cache.get(trees)?.packed) {
    const nodes = totalNodeCount(trees);
    const room = rows === 1 && cache.has(trees) ? FOR_SERVING : FOR_BATCHES;
    if (nodes < room.minNodes) {
      if (rows === 1) cache.set(trees, {});
      return kernel.run((workspace) => job(pack(trees, mayHaveMissing, workspace)));
    }
    cache.set(trees, packToKeep(trees, mayHaveMissing, nodes, room));
  }
  const packed = cache.get(trees)?.packed as PackedTrees;
  const { top } = packed.workspace;
  try {
    return job(packed);
  } finally {
    packed.workspace.top = top;
  }
}
