import type { Routine } from "./job.js";

/** Runs a routine until a time by `performance.now()`, and tells whether it finished. */
export function* until(deadline: number, routine: Routine<unknown>): Routine<boolean> {
  const limit = Number.isFinite(deadline) ? deadline : undefined;
  try {
    for (let answer: unknown; performance.now() < deadline; ) {
      const { done, value } = routine.next(answer);
      if (done) return true;
      answer = yield typeof value === "object" ? { ...value, deadline: limit } : value;
    }
    return false;
  } finally {
    routine.return(undefined);
  }
}
