// What the checks of a column amount to, in figures and in words.
import { show } from "@sepal/linalg";
import type { ColumnProfile } from "@sepal/models";
import { sortedQuantile } from "@sepal/models/internal";
import { type Check, checksFor, type Reference } from "./checks.js";
import type { Observed } from "./sample.js";
import { evidence } from "./shares.js";

export type ChangeKind = Check["kind"] | "emptied" | "constant" | "unit" | "swapped";

export interface ColumnChange {
  readonly column: string;
  readonly kind: ChangeKind;
  /** How much the model leans on the column, from 0 to 1. */
  readonly importance: number;
  /** How it changed, in a sentence that does not name it. */
  readonly message: string;
  /** The share that changed most surely, in training and in the new rows. */
  readonly before: number;
  readonly after: number;
  /** The number or category that those shares are about. */
  readonly value?: number | string;
  /** For a changed unit, about how many times as large the values are. */
  readonly factor?: number;
  /** The column that it looks swapped with. */
  readonly swappedWith?: string;
}

type Diagnosis = Pick<ColumnChange, "kind" | "message" | "factor">;

/** A smaller factor is more likely growth than a change of unit. Miles are 1.6 kilometres. */
const LEAST_FACTOR = 1.5;
/** Quantiles agree on a factor if they are within this ratio of it, or its fourth root if more. */
const FACTOR_TOLERANCE = 1.25;
const AGREEING_SHARE = 0.75;
const DECILES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/** Rounding may have left a cut this far short of its decile. */
const ROUNDING_SHARE = 0.03;
/** Fewer values may as well be mistakes of their own. */
const LEAST_FACTOR_VALUES = 3;
const LEAST_CONSTANT_ROWS = 10;

/** The check that fails most surely in the first set where any has more evidence than `enough`. */
export function failedCheck(
  reference: Reference,
  observed: Observed,
  enough: number,
): Check | undefined {
  for (const checks of checksFor(reference, observed)) {
    const weights = checks.map(({ before, after }) => evidence(before, after));
    const most = weights.reduce((a, b) => Math.max(a, b), 0);
    if (most > enough) return checks[weights.indexOf(most)];
  }
  return undefined;
}

/** The one factor by which nearly all of a column's deciles have moved, if there is one. */
function commonFactor({ profile }: Reference, { nonZero }: Observed): number | undefined {
  if (!profile.spread || nonZero.length < LEAST_FACTOR_VALUES) return undefined;
  const { cuts, shares } = profile.spread;
  const ratios = DECILES.flatMap((decile) => {
    const at = shares.findIndex((share) => share >= decile - ROUNDING_SHARE);
    return at < 0 ? [] : nonZero[Math.floor(decile * nonZero.length)] / cuts[at];
  }).sort((a, b) => a - b);
  const factor = sortedQuantile(ratios, 0.5);
  const size = Math.abs(Math.log(factor));
  const tolerance = Math.max(Math.log(FACTOR_TOLERANCE), size / 4);
  const agreeing = ratios.filter((ratio) => Math.abs(Math.log(ratio / factor)) <= tolerance);
  const isCommon = agreeing.length >= AGREEING_SHARE * ratios.length;
  return isCommon && size >= Math.log(LEAST_FACTOR) ? factor : undefined;
}

/** Only none and all are written as such. */
function percent(share: number): string {
  if (share === 0) return "none";
  if (share < 0.01) return "under 1%";
  return share > 0.99 && share < 1 ? "over 99%" : `${Math.round(100 * share)}%`;
}

function diagnose(check: Check, reference: Reference, observed: Observed): Diagnosis {
  const { kind, before, after, phrase } = check;
  if (kind === "missing" && after.share === 1) {
    const message = `It is empty, though ${percent(1 - before.share)} of the training rows had a value.`;
    return { kind: "emptied", message };
  }
  const { sorted } = observed;
  const isAboutNumbers = kind !== "missing" && reference.profile.kind === "number";
  const isConstant = sorted.length >= LEAST_CONSTANT_ROWS && sorted[0] === sorted.at(-1);
  if (isAboutNumbers && isConstant) {
    return { kind: "constant", message: `Every value in it is ${sorted[0]}, unlike in training.` };
  }
  const factor = isAboutNumbers ? commonFactor(reference, observed) : undefined;
  if (factor) {
    const times = Number(Math.max(factor, 1 / factor).toPrecision(2)).toLocaleString("en-GB");
    const message = `Its values are about ${times} times ${factor > 1 ? "larger" : "smaller"} than in training, as if the unit had changed.`;
    return { kind: "unit", message, factor: Number(factor.toPrecision(2)) };
  }
  const opening = percent(after.share).replace(/^./, (letter) => letter.toUpperCase());
  const usual = kind === "new-categories" ? "expected" : "in training";
  const bound = check.isBound && before.share >= 0.01 ? "at most " : "";
  const against = `${bound}${percent(before.share)} ${usual}`;
  return { kind, message: `${opening} ${phrase}, against ${against}.` };
}

export function describeChange(
  check: Check,
  reference: Reference,
  observed: Observed,
): ColumnChange {
  const { name, importance } = reference.profile;
  const { before, after, value } = check;
  return {
    column: name,
    ...diagnose(check, reference, observed),
    importance,
    before: before.share,
    after: after.share,
    ...(value !== undefined && { value }),
  };
}

export function describeSwap(
  { name, importance }: ColumnProfile,
  swappedWith: string,
  shares: Pick<ColumnChange, "before" | "after">,
): ColumnChange {
  const message = `It looks swapped with ${show(swappedWith)}: each has the values that the other had.`;
  return { column: name, kind: "swapped", message, swappedWith, importance, ...shares };
}
