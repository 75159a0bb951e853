/** Work that yields often, so that a caller may pause it. */
export type Steps<Result> = Generator<undefined, Result, unknown>;

/** The result, without a pause. */
export function finish<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
