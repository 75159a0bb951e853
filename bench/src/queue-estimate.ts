// Times every fit of some real work, and the work between them, then deals the fits to machines on paper.
import { serialize } from "node:v8";
import { makeClassification } from "@sepal/datasets";
import { autoClassifier, crossValidate, gridSearch } from "@sepal/eval";
import { type Executor, gradientBoosting, type RunOptions, saveModel } from "@sepal/models";
import { type FoldItem, type FoldResult, foldProcessor, runSync } from "@sepal/models/internal";
import { figure, header, line, time } from "./markdown.js";

const CORES = 8;
const HOUR = 3600;
/** The server's link, which every table and result crosses: a gigabit a second. */
const BYTES_PER_SECOND = 125e6;

/** In seconds. `serial` is the part that no other job can overlap. */
export interface JobCost {
  readonly roundTrip: number;
  readonly serial: number;
}

interface Fit {
  readonly seconds: number;
  readonly resultBytes: number;
}

interface Trace {
  /** Each ends before the next begins. */
  readonly rounds: readonly (readonly Fit[])[];
  readonly serial: number;
  /** Tables and folds, each counted once. */
  readonly inputBytes: number;
}

export function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function bytesOf({ models, ...numbers }: FoldResult): number {
  return (
    serialize(numbers).length + sum(models.map((model) => (model ? saveModel(model).length : 0)))
  );
}

async function trace(work: (options: RunOptions) => Promise<unknown>): Promise<Trace> {
  const rounds: Fit[][] = [];
  const inputs = new Set<ArrayBufferView>();
  let inJobs = 0;
  const pool: Executor = {
    threads: 1,
    capacity: 100 * CORES,
    async run({ parts, items }) {
      // With no answer the routine does the job itself, so it counts as serial.
      if (parts.some(({ processor }) => processor !== foldProcessor.name))
        return undefined as never;
      const began = processorSeconds();
      const shared = parts.map((part) => part.shared as Parameters<typeof foldProcessor.open>[0]);
      const runners = shared.map(foldProcessor.open);
      const fits: Fit[] = [];
      const results = (items as [number, FoldItem][]).map(([part, item]) => {
        const start = processorSeconds();
        const result = runSync(runners[part].run(item));
        fits.push({ seconds: processorSeconds() - start, resultBytes: bytesOf(result) });
        inputs.add(shared[part].data.features.data).add(item.train).add(item.test);
        return result;
      });
      rounds.push(fits);
      inJobs += processorSeconds() - began;
      return results;
    },
  };
  const began = processorSeconds();
  await work({ pool });
  const serial = processorSeconds() - began - inJobs;
  return { rounds, serial, inputBytes: sum([...inputs].map(({ byteLength }) => byteLength)) };
}

/** Each fit goes to the thread that is free first. Without `cost`, all threads are in one process. */
function secondsOn(
  machines: number,
  { rounds, serial, inputBytes }: Trace,
  cost?: JobCost,
): number {
  const sending = (bytes: number): number => (cost ? bytes / BYTES_PER_SECOND : 0);
  const roundSeconds = rounds.map((fits) => {
    const free = new Float64Array(machines * CORES);
    for (const { seconds } of fits)
      free[free.indexOf(Math.min(...free))] += seconds + (cost?.roundTrip ?? 0);
    const handling = sum(fits.map(({ resultBytes }) => (cost?.serial ?? 0) + sending(resultBytes)));
    return Math.max(...free) + handling;
  });
  const busyMachines = Math.min(machines, Math.max(...rounds.map(({ length }) => length)));
  return serial + sending((1 + busyMachines) * inputBytes) + sum(roundSeconds);
}

/** The same work if each fit and the serial work took longer, on the same table. */
function slower({ rounds, serial, inputBytes }: Trace, times: number): Trace {
  const longer = rounds.map((fits) =>
    fits.map((fit) => ({ ...fit, seconds: times * fit.seconds })),
  );
  return { rounds: longer, serial: times * serial, inputBytes };
}

export async function printEstimates(cost: JobCost): Promise<void> {
  const small = makeClassification({ rows: 2000, features: 20 });
  const { X, y } = makeClassification({ rows: 10_000, features: 20 });
  const grid = {
    maxIter: [20],
    learningRate: [0.03, 0.1, 0.2, 0.3],
    maxLeafNodes: [4, 8, 16, 32, 64],
    minSamplesLeaf: [5, 10, 20, 40, 80],
  };
  const works: Record<string, (run: RunOptions) => Promise<unknown>> = {
    "a search of 100 boosted models on 5 folds, 2,000×20": (run) =>
      gridSearch(grid, gradientBoosting).fitAsync(small.X, small.y, run),
    "10 folds of one boosted model, 10,000×20": (run) =>
      crossValidate(gradientBoosting(), X, y, { cv: 10, ...run }),
    "the automatic model, 10,000×20": (run) => autoClassifier().fitAsync(X, y, run),
    "the same at `best`, 2,000×20": (run) =>
      autoClassifier({ effort: "best" }).fitAsync(small.X, small.y, run),
  };
  const speedUps = (work: Trace): string =>
    [10, 100]
      .map((machines) => `${figure(secondsOn(1, work) / secondsOn(machines, work, cost), 2)}×`)
      .join(", ");
  const titles = [
    "fits in each round",
    "serial work",
    "one machine",
    "10 and 100 machines",
    "if it took an hour",
  ];
  console.log(header(`estimated, with ${CORES} cores each`, ...titles));
  for (const [name, run] of Object.entries(works)) {
    const work = await trace(run);
    const alone = secondsOn(1, work);
    const all = work.serial + sum(work.rounds.flat().map(({ seconds }) => seconds));
    const rounds = work.rounds.map(({ length }) => length).join(", ");
    const serial = `${figure((100 * work.serial) / all, 2)}%`;
    console.log(
      line(name, rounds, serial, time(alone), speedUps(work), speedUps(slower(work, HOUR / alone))),
    );
  }
}
