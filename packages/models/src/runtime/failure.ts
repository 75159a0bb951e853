// Errors as data, which can cross threads and wait in a table of results.
import { type ErrorCode, type ErrorDetails, type Message, SepalError } from "@sepal/linalg";

/** Cloning keeps the built-in error classes only, so a `SepalError` crosses as its fields. */
export type Failure =
  | { readonly code: ErrorCode; readonly parts: Message; readonly details: ErrorDetails }
  | { readonly thrown: unknown };

export function toFailure(thrown: unknown): Failure {
  if (!(thrown instanceof SepalError)) return { thrown };
  // The value may be anything, such as a function, and the message shows it.
  const { value: _, ...details } = thrown.details;
  return { code: thrown.code, parts: thrown.parts, details };
}

export function fromFailure(failure: Failure): unknown {
  return "code" in failure
    ? new SepalError(failure.code, failure.parts, failure.details)
    : failure.thrown;
}

/** Whatever stopped a fit, as a failure that turns into a `SepalError`. */
export function toFitFailure(thrown: unknown): Failure {
  return toFailure(
    thrown instanceof SepalError ? thrown : new SepalError("fit-failed", String(thrown)),
  );
}
