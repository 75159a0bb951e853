// Knows a model's training rows again without holding any: of their hashes, it keeps the lowest few.
import { recordOf } from "../contract/fitted.js";
import type { Predictor } from "../contract/predictor.js";
import type { Input } from "../data/input.js";
import { matchInput } from "../data/match-input.js";
import { hashRow } from "../statistics/hash.js";

const KEPT_HASHES = 128;
/** Where fewer of the rows are distinct, new rows would often equal old ones by chance. */
const DISTINCT_SHARE = 0.8;
/** A share of fewer rows than this says nothing. */
const LEAST_EVIDENCE = 4;

function sortedHashes(model: Predictor, X: Input): Int32Array {
  const features = matchInput(X, recordOf(model));
  return new Int32Array(features.rows).map((_, row) => hashRow(features, row, 0) >>> 1).sort();
}

/** The `rowSketch` of a model's metadata, or nothing if its rows are too alike to be known again. */
export function sketchRows(model: Predictor, X: Input): Int32Array | undefined {
  const hashes = sortedHashes(model, X);
  const distinct = hashes.filter((hash, at) => hash !== hashes[at - 1]);
  return distinct.length >= DISTINCT_SHARE * hashes.length
    ? distinct.slice(0, KEPT_HASHES)
    : undefined;
}

/** About what share of some rows the model was trained on, or NaN if that cannot be told. */
export function shareOfTrainingRows(model: Predictor, X: Input): number {
  const sketch = model.metadata.rowSketch;
  if (!sketch) return Number.NaN;
  // Every training row that hashes this low is in the sketch, so these rows are a fair sample.
  const ceiling =
    sketch.length < KEPT_HASHES ? Number.POSITIVE_INFINITY : sketch[sketch.length - 1];
  const sample = sortedHashes(model, X).filter((hash) => hash <= ceiling);
  if (sample.length < LEAST_EVIDENCE) return Number.NaN;
  return sample.filter((hash) => sketch.includes(hash)).length / sample.length;
}
