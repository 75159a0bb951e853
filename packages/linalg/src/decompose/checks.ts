import { SepalError } from "../error.js";
import type { MatrixData } from "../matrix.js";

export function checkSquare({ rows, cols }: MatrixData, owner: string): void {
  if (rows === cols) return;
  throw new SepalError("shape-mismatch", `${owner} needs a square matrix, not ${rows}x${cols}.`);
}

export function checkFinite({ cols, data }: MatrixData, owner: string): void {
  for (let cell = 0; cell < data.length; cell++) {
    if (Number.isFinite(data[cell])) continue;
    throw new SepalError(
      "invalid-input",
      `${owner} needs finite numbers, but row index ${Math.floor(cell / cols)}, column index ${cell % cols} is ${data[cell]}.`,
    );
  }
}
