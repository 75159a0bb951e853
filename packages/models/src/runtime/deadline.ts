import type { Routine } from "./job.js";

/** Runs a routine until a time by `performance.now()`, and gives its result if it finished. */
export function* until<Value>(
  deadline: number,
  routine: Routine<Value>,
): Routine<{ value: Value } | undefined> {
  const limit = Number.isFinite(deadline) ? deadline : undefined;
  try {
    for (let answer: unknown; performance.now() < deadline; ) {
      const { done, value } = routine.next(answer);
      if (done) return { value };
      answer = yield typeof value === "object" ? { ...value, deadline: limit } : value;
    }
    return undefined;
  } finally {
    routine.return(undefined as never);
  }
}
