// Student's t distribution, by the finite series that a whole number of degrees of freedom has.
const BISECTIONS = 60;
/** Past this many degrees of freedom, the distribution is normal to three decimals. */
export const NORMAL_FREEDOM = 10_000;

/** The chance of lying within `sqrt(freedom) * tan(angle)` of 0. */
function centralMass(angle: number, freedom: number): number {
  const cosine = Math.cos(angle);
  const isOdd = freedom % 2 === 1;
  let series = 0;
  for (let power = Number(isOdd), term = isOdd ? cosine : 1; power <= freedom - 2; power += 2) {
    series += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  const mass = Math.sin(angle) * series;
  return isOdd ? (2 / Math.PI) * (angle + mass) : mass;
}

/** The chance of lying at least as far from 0 as `t`, on either side. */
export function twoSidedTail(t: number, freedom: number): number {
  const bounded = Math.min(freedom, NORMAL_FREEDOM);
  return Math.max(0, 1 - centralMass(Math.atan(Math.abs(t) / Math.sqrt(bounded)), bounded));
}

/** The distance from 0 within which a share `level` of the distribution lies. */
export function criticalValue(level: number, freedom: number): number {
  const bounded = Math.min(freedom, NORMAL_FREEDOM);
  let [low, high] = [0, Math.PI / 2];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (centralMass(middle, bounded) < level) low = middle;
    else high = middle;
  }
  return Math.sqrt(bounded) * Math.tan(low);
}
