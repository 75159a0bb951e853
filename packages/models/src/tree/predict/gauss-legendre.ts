const NEWTON_STEPS = 8;

/** The Legendre polynomial of a degree at x, and its slope there. */
function legendre(degree: number, x: number): { value: number; slope: number } {
  let value = 1;
  let previous = 0;
  for (let k = 1; k <= degree; k++) {
    [value, previous] = [((2 * k - 1) * x * value - (k - 1) * previous) / k, value];
  }
  return { value, slope: (degree * (x * value - previous)) / (x * x - 1) };
}

/** Points in (0, 1) and weights that integrate any polynomial of degree below `2 * count` exactly. */
export function gaussLegendre(count: number): { points: Float64Array; weights: Float64Array } {
  const points = new Float64Array(count);
  const weights = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    let root = Math.cos((Math.PI * (i + 0.75)) / (count + 0.5));
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const { value, slope } = legendre(count, root);
      root -= value / slope;
    }
    points[i] = (1 + root) / 2;
    weights[i] = 1 / ((1 - root * root) * legendre(count, root).slope ** 2);
  }
  return { points, weights };
}
