import type { MatrixData } from "@sepal/linalg";

/** Standardised columns and indicators have a mean square of 1 or less. */
const UNSCALED_MEAN_SQUARE = 2;

/** A further sentence for a fit that went badly, unless its columns look scaled already. */
export function scalingAdvice({ data }: MatrixData): string {
  const squares = data.reduce((sum, value) => sum + value * value, 0);
  return squares > UNSCALED_MEAN_SQUARE * data.length
    ? " Or put standardScaler() before it in a pipeline."
    : "";
}
