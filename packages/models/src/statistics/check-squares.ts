import { SepalError } from "@sepal/linalg";
import { describeColumn, type Features } from "../data/features.js";

/** Refuses a table whose sums of squares, in rows of one for each column, have overflowed. */
export function checkSquares(features: Features, squares: Float64Array): void {
  const at = squares.findIndex((sum) => !Number.isFinite(sum));
  if (at < 0) return;
  const col = at % features.cols;
  throw new SepalError(
    "invalid-input",
    `The values in ${describeColumn(features, col)} are too large to square. Shrink them, as signedLog() does.`,
    { columns: [features.columns[col].name] },
  );
}
