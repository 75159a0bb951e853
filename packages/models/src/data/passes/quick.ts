// The passes of `plain.ts`, by a kernel where there are many cells.
import { eachBlock, tryKernel } from "./blocks.js";
import { kernel, type Workspace } from "./passes.wasm.js";
import * as plain from "./plain.js";

/** The bits that a search of each block of some numbers finds. */
function findIn(data: Float64Array, search: "findFlaws" | "findSmallNumbers"): number | undefined {
  return tryKernel(kernel, data.length, (workspace: Workspace) => {
    let found = 0;
    eachBlock(workspace, { rows: data.length, cols: 1, data }, (block, count) => {
      found |= workspace.exports[search](block, count);
    });
    return found;
  });
}

export const flawsOf: typeof plain.flawsOf = (data) =>
  findIn(data, "findFlaws") ?? plain.flawsOf(data);

export const countLabelCodes: typeof plain.countLabelCodes = (labels) => {
  if (typeof labels[0] !== "number" || !ArrayBuffer.isView(labels)) return 0;
  const found = findIn(labels as Float64Array, "findSmallNumbers") ?? -1;
  return found < 0 || found & (found + 1) ? 0 : 32 - Math.clz32(found);
};

export const addMoments: typeof plain.addMoments = (data, sums, classWeights) => {
  const { features } = data;
  const isDone = tryKernel(kernel, features.data.length, (workspace) => {
    const [labels, weights, totalsAt, sumsAt] = [data.labels, data.weights, classWeights, sums].map(
      (values) => (values ? workspace.put(values) : 0),
    );
    eachBlock(workspace, features, (block, rows, start) =>
      workspace.exports.addMoments(
        block,
        rows,
        features.cols,
        features.mayHaveMissing,
        labels && labels + 4 * start,
        weights && weights + 8 * start,
        totalsAt,
        sumsAt,
      ),
    );
    sums.set(workspace.takeFloats(sumsAt, sums.length));
    classWeights.set(workspace.takeFloats(totalsAt, classWeights.length));
    return true;
  });
  if (!isDone) plain.addMoments(data, sums, classWeights);
};
