// The build puts these in the place of the library's own, which do more than a compiled model needs.
import { type ErrorCode, type ErrorDetails, showText } from "@sepal/linalg";

export function plainShow(value: unknown): string {
  if (typeof value === "string") return showText(value);
  return Object(value) === value ? "an object" : String(value);
}

export function noRemedy(): undefined {}

export class PlainMatrix {
  readonly rows: number;
  readonly cols: number;
  readonly data: Float64Array;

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
