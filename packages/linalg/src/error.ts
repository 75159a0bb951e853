/** What went wrong, for programs. The message says it for people. */
export type ErrorCode =
  | "invalid-option"
  | "invalid-input"
  | "shape-mismatch"
  | "missing-column"
  | "limit-exceeded"
  | "invalid-file"
  | "invalid-model"
  | "fit-failed"
  | "unsupported"
  | "worker-failed"
  | "io-failed";

/** A mistake in a call or in its data. The message names the place, the value and the remedy. */
export class SepalError extends Error {
  override readonly name = "SepalError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
