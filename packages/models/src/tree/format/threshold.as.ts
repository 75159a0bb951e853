// This file is TypeScript as well as AssemblyScript, and both sides import it.

/** A threshold that separates two values, although their midpoint may round up to the larger. */
export function thresholdBetween(below: number, above: number): number {
  const middle = below / 2 + above / 2;
  return middle >= below && middle < above ? middle : below;
}
