import type { ColumnSchema } from "./schema.js";

/** Units that measure the same thing, each as a multiple of a common one. */
const SCALES: readonly Readonly<Record<string, number>>[] = [
  { mg: 1, g: 1e3, kg: 1e6, oz: 28349.523125, lb: 453592.37, lbs: 453592.37 },
  { mm: 1, cm: 10, m: 1e3, km: 1e6, in: 25.4, ft: 304.8 },
  { ml: 1, mL: 1, l: 1e3, L: 1e3 },
  { ms: 1, s: 1e3, min: 6e4, h: 36e5 },
  { $: 1, USD: 1 },
  { "€": 1, EUR: 1 },
  { "£": 1, GBP: 1 },
];

/** People leave a currency sign off some amounts, but 7 beside 5% or 5 kg is anyone's guess. */
export function isCurrency(unit: string): boolean {
  return /\p{Sc}/u.test(unit);
}

/** A value that came with `unit`, or with "", in the column's own unit. NaN if there is no telling. */
export function inUnitOf(column: ColumnSchema, value: number, unit: string): number {
  if (column.verbatim) return value;
  if (unit && column.notation?.unit) {
    const own = column.notation.unit;
    if (unit === own) return value;
    const scale = SCALES.find((units) => unit in units);
    return scale ? (value * scale[unit]) / scale[own] : Number.NaN;
  }
  if (unit) return isCurrency(unit) ? value : Number.NaN;
  const mayLackSign =
    column.notation?.largestFraction && Math.abs(value) > column.notation.largestFraction;
  return mayLackSign ? Number.NaN : value;
}
