// Runs one case: writes its data, and times each contender in fresh processes.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { ROOT, run } from "../../scripts/workspace.js";
import { type Case, ONE_THREAD } from "./cases.js";
import { installNpmPeers, NPM_PEERS, Python } from "./peers.js";
import type { Result } from "./report.js";
import type { Measurement, Request } from "./work.js";

/** A shared machine slows down for seconds at a time, so contenders take turns. */
const MAX_TURNS = 3;
/** A contender has no further turn once its processes have taken this many seconds. */
const TURN_SECONDS = { withTarget: 3.5, other: 1.2 };
/** One folder below the root, as `scripts/workspace.ts` expects to be. */
const MEASURE = "bench/measure.generated.js";

export function runScript(name: string, ...args: string[]): string {
  return run(ROOT, process.execPath, "--import=tsx", `bench/src/${name}.ts`, ...args);
}

/** A TypeScript loader would slow every import that a first call makes, so plain Node runs this. */
export async function buildMeasure(): Promise<void> {
  await build({
    input: join(ROOT, "bench/src/measure.ts"),
    platform: "node",
    external: /^@sepal\//,
    output: { file: join(ROOT, MEASURE) },
  });
}

export async function inPython<Answer>(
  ask: (python: Python) => Promise<Answer>,
  threads?: number,
): Promise<Answer> {
  const python = new Python(undefined, threads);
  return ask(python).finally(() => python.close());
}

/** A failure is reported, and the other cases still run. */
async function attempt<Value>(subject: string, step: Promise<Value>): Promise<Value | undefined> {
  try {
    return await step;
  } catch (error) {
    console.error(`${subject}: ${(error as Error).message}`);
    process.exitCode = 1;
    return undefined;
  }
}

async function writeData({ data, work }: Case, folder: string): Promise<boolean> {
  mkdirSync(folder, { recursive: true });
  if (data === "files") {
    const path = join(folder, work.type === "read" ? work.file : "table.csv");
    if (!existsSync(path)) await inPython((python) => python.writeFile(path));
  } else if (data !== "none" && !existsSync(join(folder, "test.targets"))) {
    runScript("write-table", data, folder);
  }
  if (work.type === "import" && !existsSync(join(folder, work.file))) {
    await inPython((python) => python.writeModel({ contender: work.peer, work, folder }));
  }
  return true;
}

async function measure(
  contender: string,
  { work, threads }: Case,
  folder: string,
): Promise<Measurement> {
  const request: Request =
    contender === ONE_THREAD
      ? { contender: "Sepal", work, folder }
      : { contender, work, folder, threads };
  if (contender in NPM_PEERS) installNpmPeers();
  else if (request.contender !== "Sepal") {
    return inPython((python) => python.measure(request), threads);
  }
  return JSON.parse(run(ROOT, process.execPath, MEASURE, JSON.stringify(request)));
}

/** A process has only one first call, so the best would favour whoever had more turns. */
function combine(turns: readonly Measurement[]): Measurement | undefined {
  if (turns.length === 0) return undefined;
  const [first, second] = (["first", "second"] as const).map((call) => {
    const sorted = turns.map((turn) => turn[call] ?? turn.first).sort((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  });
  return { ...turns[0], first, second, warm: Math.min(...turns.map(({ warm }) => warm)) };
}

export async function runCase(each: Case, scratch: string): Promise<Result> {
  const folder = join(scratch, each.data);
  if (!(await attempt(each.name, writeData(each, folder)))) return { ...each, theirs: {} };
  const contenders = ["Sepal", ...each.peers].map((name) => ({
    name,
    turns: [] as Measurement[],
    secondsLeft: each.targets?.length ? TURN_SECONDS.withTarget : TURN_SECONDS.other,
  }));
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    for (const contender of contenders.filter(({ secondsLeft }) => secondsLeft > 0)) {
      const { name, turns } = contender;
      const began = performance.now();
      const measurement = await attempt(`${each.name}, ${name}`, measure(name, each, folder));
      if (measurement) turns.push(measurement);
      contender.secondsLeft -= measurement ? (performance.now() - began) / 1000 : Infinity;
    }
  }
  const theirs = Object.fromEntries(contenders.map(({ name, turns }) => [name, combine(turns)]));
  return { ...each, ours: theirs.Sepal, theirs };
}
