// `npm run bench -- [filter…]`: runs the cases whose name contains a filter, and prints Markdown.
import { existsSync, mkdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { inScratch, ROOT, run } from "../../scripts/workspace.js";
import { CASES, type Case, ONE_THREAD } from "./cases.js";
import { installNpmPeers, NPM_PEERS, Python } from "./peers.js";
import { runRealTables } from "./real-tables.js";
import { CASE_HEADER, caseLines, growthTable } from "./report.js";
import type { Measurement, Request } from "./work.js";

/** A shared machine slows down for seconds at a time, so contenders for a target take turns. */
const TARGET_ROUNDS = 3;

const filters = process.argv.slice(2).map((filter) => filter.toLowerCase());
let python: Python | undefined;

function isChosen(name: string): boolean {
  return filters.length === 0 || filters.some((filter) => name.toLowerCase().includes(filter));
}

function startPython(): Python {
  python ??= new Python();
  return python;
}

function runScript(name: string, ...args: string[]): string {
  return run(ROOT, process.execPath, "--import=tsx", `bench/src/${name}.ts`, ...args);
}

/** A failure is reported, and the other cases still run. */
async function attempt<Result>(
  subject: string,
  step: () => Result | Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await step();
  } catch (error) {
    console.error(`${subject}: ${(error as Error).message}`);
    process.exitCode = 1;
    return undefined;
  }
}

async function writeData({ data, work }: Case, folder: string): Promise<boolean> {
  mkdirSync(folder, { recursive: true });
  if (data === "files") {
    await startPython().writeFile(join(folder, work.type === "read" ? work.file : "table.csv"));
  } else if (data !== "none" && !existsSync(join(folder, "test.targets"))) {
    runScript("write-table", data, folder);
  }
  return true;
}

async function measure(
  contender: string,
  { work, threads }: Case,
  folder: string,
): Promise<Measurement> {
  const isOurs = contender === "Sepal" || contender === ONE_THREAD;
  const request: Request = isOurs
    ? { contender: "Sepal", work, folder, threads: contender === "Sepal" ? threads : undefined }
    : { contender, work, folder };
  if (contender in NPM_PEERS) installNpmPeers();
  else if (!isOurs) return startPython().measure(request);
  return JSON.parse(runScript("measure", JSON.stringify(request)));
}

/** Sepal's best measurement, and then each peer's. */
async function bestOfRounds(each: Case, folder: string): Promise<(Measurement | undefined)[]> {
  const hasTarget = Object.keys(each.targets ?? {}).length > 0 || each.data.endsWith("tall");
  const best: (Measurement | undefined)[] = [];
  for (let round = 0; round < (hasTarget ? TARGET_ROUNDS : 1); round++) {
    for (const [index, contender] of ["Sepal", ...each.peers].entries()) {
      const result = await attempt(`${each.name}, ${contender}`, () =>
        measure(contender, each, folder),
      );
      const earlier = best[index];
      best[index] = earlier && (!result || earlier.seconds < result.seconds) ? earlier : result;
    }
  }
  return best;
}

async function runCases(cases: readonly Case[], scratch: string): Promise<void> {
  const ours = new Map<string, Measurement>();
  console.log(CASE_HEADER);
  for (const each of cases) {
    const folder = join(scratch, each.data);
    if (!(await attempt(each.name, () => writeData(each, folder)))) continue;
    const [own, ...theirs] = await bestOfRounds(each, folder);
    if (own) ours.set(each.name, own);
    console.log(caseLines(each, own, theirs));
  }
  console.log(growthTable(ours));
}

const cases = CASES.filter(({ name }) => isChosen(name));
const machine = `${cpus()[0].model}, ${availableParallelism()} cores. Node ${process.version}.`;
if (filters[0] === "auto") {
  console.log(machine);
  await runRealTables(filters, (request) =>
    JSON.parse(runScript("fit-table", JSON.stringify(request))),
  );
} else if (cases.length === 0 && !isChosen("memory")) {
  console.error(
    ["No case matches. The cases are:", ...CASES.map(({ name }) => name), "memory"].join("\n  "),
  );
  process.exitCode = 1;
} else {
  console.log(machine);
  if (cases.length > 0) await inScratch((scratch) => runCases(cases, scratch));
  if (isChosen("memory")) console.log(runScript("memory"));
  if (python) console.log(`Peers: ${await python.versions()}.`);
  python?.close();
}
