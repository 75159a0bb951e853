// The build puts these in the place of two classes, whose checks and options a compiled model has no use for.
import type { ErrorCode, ErrorDetails } from "@sepal/linalg";

export class PlainMatrix {
  declare readonly rows: number;
  declare readonly cols: number;
  declare readonly data: Float64Array;

  constructor(rows: number, cols: number, data = new Float64Array(rows * cols)) {
    this.rows = rows;
    this.cols = cols;
    this.data = data;
  }
}

export class PlainError extends Error {
  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message);
    Object.assign(this, { name: "SepalError", code, details });
  }
}
