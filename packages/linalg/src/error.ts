import { formatMessage, type Message } from "./message.js";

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

/** Where a mistake is, for programs. Each is there when the mistake has one. */
export interface ErrorDetails {
  /** The option that was refused. */
  readonly option?: string;
  /** The option's or the cell's value. */
  readonly value?: unknown;
  /** Indices into the rows of data, from 0. */
  readonly rows?: readonly number[];
  readonly columns?: readonly string[];
}

/** A mistake in a call or in its data. The message names the place, the value and the remedy. */
export class SepalError extends Error {
  override readonly name = "SepalError";
  readonly code: ErrorCode;
  readonly details: ErrorDetails;
  /** The message, with the options that it names as data. */
  readonly parts: Message;

  constructor(
    code: ErrorCode,
    text: Message | string,
    { cause, ...details }: ErrorDetails & ErrorOptions = {},
  ) {
    super(formatMessage(text), cause === undefined ? undefined : { cause });
    this.code = code;
    this.details = details;
    this.parts = [text].flat();
  }
}
