import {
  featureOf,
  isCategorical,
  isLeaf,
  nodeCount,
  sendsMissingRight,
} from "../tree/format/tree.js";
import type { SourceTree } from "./source-model.js";

/** What the splits on one column have in common. */
export class ColumnUse {
  hasThresholds = false;
  hasSets = false;
  /** The categories that any set has. */
  readonly codes = new Set<number>();
  gain = 0;
  /** Of the splits that would part 0 from a missing value, whether any takes it for one, and any not. */
  zeroIsMissing = false;
  zeroIsNumber = false;

  get isUsed(): boolean {
    return this.hasThresholds || this.hasSets;
  }
}

function addSplits({ tree, codes, gains, zeroIsMissing }: SourceTree, uses: ColumnUse[]): void {
  for (let node = 0; node < nodeCount(tree); node++) {
    if (isLeaf(tree, node)) continue;
    const use = uses[featureOf(tree, node)];
    const set = isCategorical(tree, node) ? codes.get(node) : undefined;
    if (set) {
      use.hasSets = true;
      for (const code of set) use.codes.add(code);
    } else use.hasThresholds = true;
    if (gains[node] > 0 && Number.isFinite(gains[node])) use.gain += gains[node];
    const zeroRight = set ? set.includes(0) : tree.thresholds[node] < 0;
    if (zeroRight === sendsMissingRight(tree, node)) continue;
    if (zeroIsMissing[node]) use.zeroIsMissing = true;
    else use.zeroIsNumber = true;
  }
}

export function columnUses(trees: readonly SourceTree[], columnCount: number): ColumnUse[] {
  const uses = Array.from({ length: columnCount }, () => new ColumnUse());
  for (const tree of trees) addSplits(tree, uses);
  return uses;
}
