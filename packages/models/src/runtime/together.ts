import type { Job, JobItem, JobRequest, Routine } from "./job.js";

function merge(requests: readonly JobRequest[]): Job {
  const parts: Job["parts"][number][] = [];
  const items: JobItem[] = [];
  for (const { job } of requests) {
    for (const [part, item] of job.items) items.push([parts.length + part, item]);
    parts.push(...job.parts);
  }
  return { parts, items };
}

/**
 * Runs routines side by side. Each goes on until it asks for a job, and their jobs go out as one,
 * so that many small searches fill a pool as one large search would. `costs` weigh their progress.
 */
export function* together<Result>(
  routines: readonly Routine<Result>[],
  costs: readonly number[],
): Routine<Result[]> {
  const results = new Array<Result>(routines.length);
  const fractions = new Float64Array(routines.length);
  const totalCost = costs.reduce((sum, cost) => sum + cost, 0);
  const gainTo = (index: number, fraction: number): number =>
    ((fraction - fractions[index]) * costs[index]) / totalCost;
  let progress = 0;
  const advance = (index: number, fraction: number): number => {
    progress += gainTo(index, fraction);
    fractions[index] = fraction;
    return progress;
  };
  try {
    let waiting = routines.map((_, index): [number, unknown] => [index, undefined]);
    for (;;) {
      const requests: (JobRequest & { index: number })[] = [];
      for (const [index, answer] of waiting) {
        let step = routines[index].next(answer);
        while (!step.done && typeof step.value !== "object") {
          const { value } = step;
          const reply = yield typeof value === "string"
            ? value
            : advance(index, value ?? fractions[index]);
          // Each routine has its share of the capacity.
          step = routines[index].next(typeof reply === "number" ? reply / routines.length : reply);
        }
        if (step.done) {
          results[index] = step.value;
          advance(index, 1);
        } else requests.push({ index, ...(step.value as JobRequest) });
      }
      if (requests.length === 0) return results;

      const gain = requests.reduce((sum, { index, to }) => sum + gainTo(index, to), 0);
      const request = { job: merge(requests), from: progress, to: progress + gain };
      const answers = (yield request) as unknown[] | undefined;
      waiting = requests.map(({ index, job }) => [index, answers?.splice(0, job.items.length)]);
    }
  } finally {
    for (const routine of routines) routine.return(undefined as never);
  }
}
