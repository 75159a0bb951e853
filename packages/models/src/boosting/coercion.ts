// What LightGBM and XGBoost do to a number before their trees see it, and so an imported model too.

export const COERCIONS = ["none", "zeroAsMissing", "code", "float32Code"] as const;

export type Coercion = (typeof COERCIONS)[number];

/** LightGBM takes any number up to this size for 0. It is 1e-35 in float32. */
export const ZERO_BAND = 1.0000000180025095e-35;

export function coerce(value: number, coercion: Coercion, missing?: number): number {
  if (Math.fround(value) === missing) return Number.NaN;
  if (coercion === "zeroAsMissing") return Math.abs(value) <= ZERO_BAND ? Number.NaN : value;
  if (coercion === "code") return Math.trunc(value);
  // So -0.5 is no category here, and category 0 above.
  return coercion === "float32Code" ? Math.floor(Math.fround(value)) : value;
}

/** The bin of a value that is in none. A code is then in no split's set, but it is not missing. */
export function unknownBin(coercion: Coercion): number {
  return coercion === "code" || coercion === "float32Code" ? 0 : Number.NaN;
}
