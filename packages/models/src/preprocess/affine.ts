import { rules } from "@sepal/linalg/options";
import { withValues } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { usesEach } from "./uses.js";

export interface AffineOptions {
  /**
   * What every value is multiplied by.
   * @default 1
   */
  readonly scale?: number;
  /**
   * What is added afterwards.
   * @default 0
   */
  readonly offset?: number;
}

export function affineValues(
  data: ArrayLike<number>,
  { scale, offset }: Required<AffineOptions>,
): Float64Array {
  const values = new Float64Array(data.length);
  for (let cell = 0; cell < data.length; cell++) values[cell] = data[cell] * scale + offset;
  return values;
}

/** `x * scale + offset` for every value. It learns nothing from the data. */
export const affine = defineTransformer<AffineOptions, null>({
  kind: "affine",
  options: { scale: [rules.finite(), 1], offset: [rules.finite(), 0] },
  accepts: { gaps: true },
  fit: () => null,
  transform: ({ options }, features) => withValues(features, affineValues(features.data, options)),
  uses: usesEach,
  saved: () => rules.oneOf(null),
});
