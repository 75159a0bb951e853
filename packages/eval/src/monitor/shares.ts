// Every check for drift compares a share of the new rows with the same share in training.

export interface Share {
  readonly share: number;
  /** How many rows it is a share of. */
  readonly rows: number;
}

/**
 * The least change worth a word, as Cohen's h: from 50% to 62%, from 10% to 19%, or from none to
 * 1.6%. A normal column reaches it by moving a third of its standard deviation.
 */
const LEAST_EFFECT = 0.25;
const MOST_ALIKE_ROWS = 10;

function effectSize(a: number, b: number): number {
  return 2 * Math.abs(Math.asin(Math.sqrt(a)) - Math.asin(Math.sqrt(b)));
}

function divergence({ share, rows }: Share, pooled: number): number {
  const term = (own: number, common: number): number =>
    own > 0 ? own * Math.log(own / common) : 0;
  return rows * (term(share, pooled) + term(1 - share, 1 - pooled));
}

/**
 * The log of how much likelier two shares are to have two sources than one, or 0 if they differ by
 * a trifle. Chance exceeds x about once in exp(x) tries, even with one row on a side.
 */
export function evidence(before: Share, after: Share): number {
  if (before.rows * after.rows === 0 || effectSize(before.share, after.share) < LEAST_EFFECT)
    return 0;
  const pooled =
    (before.share * before.rows + after.share * after.rows) / (before.rows + after.rows);
  return divergence(before, pooled) + divergence(after, pooled);
}

/**
 * How many rows count as one, since those of a group may all be alike. Larger groups are sites or
 * stores, and a new one that differs is worth a word.
 */
export function rowsPerSource(rows: number, groups = rows): number {
  return Math.min(rows / groups, MOST_ALIKE_ROWS);
}
