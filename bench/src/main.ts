// `npm run bench -- [filter…]`: runs the chosen cases, and prints Markdown.
import { availableParallelism, cpus } from "node:os";
import { inScratch } from "../../scripts/workspace.js";
import { serverProgram } from "../../testing/queue-server.js";
import { type Case, SECTIONS, type Section } from "./cases.js";
import { NPM_PEERS } from "./peers.js";
import { runRealTables } from "./real-tables.js";
import {
  growthTable,
  type Result,
  type SectionResult,
  sectionTable,
  targetTable,
} from "./report.js";
import { buildMeasure, inPython, runCase, runScript } from "./run-case.js";

const filters = process.argv.slice(2).map((filter) => filter.toLowerCase());

function matches(name: string): boolean {
  return filters.length === 0 || filters.some((filter) => name.toLowerCase().includes(filter));
}

function isChosen({ title, overall }: Section, { name, targets = [] }: Case): boolean {
  const hasTarget = overall !== undefined || targets.length > 0;
  return matches(`${title}: ${name}`) || (hasTarget && filters.includes("targets"));
}

async function runSections(sections: readonly Section[], scratch: string): Promise<void> {
  await buildMeasure();
  const done: SectionResult[] = [];
  for (const section of sections) {
    const cases: Result[] = [];
    for (const each of section.cases) {
      console.error(`${Math.round(process.uptime())} s: ${each.name}`);
      cases.push(await runCase(each, scratch));
    }
    done.push({ ...section, cases });
    process.stdout.write(sectionTable({ ...section, cases }));
  }
  const results = done.flatMap(({ cases }) => cases);
  console.log(growthTable(results) + targetTable(done));
  const peers = results.flatMap((result) => result.peers);
  if (peers.some((peer) => !peer.startsWith("Sepal") && !(peer in NPM_PEERS))) {
    console.log(`Peers: ${await inPython((python) => python.versions())}.`);
  }
}

const chosen = SECTIONS.map((section) => ({
  ...section,
  cases: section.cases.filter((each) => isChosen(section, each)),
})).filter(({ cases }) => cases.length > 0);
const machine = `${cpus()[0].model}, ${availableParallelism()} cores. Node ${process.version}.`;
if (filters[0] === "auto") {
  console.log(machine);
  await runRealTables(filters, (request) =>
    JSON.parse(runScript("fit-table", JSON.stringify(request))),
  );
} else if (chosen.length === 0 && !matches("memory") && !matches("queue")) {
  const names = SECTIONS.flatMap(({ title, cases }) =>
    cases.map(({ name }) => `${title}: ${name}`),
  );
  console.error(
    ["No case matches. The cases are:", ...names, "memory", "queue", "targets"].join("\n  "),
  );
  process.exitCode = 1;
} else {
  console.log(machine);
  if (!process.env.SEPAL_DATA) console.error("The real tables are left out: set SEPAL_DATA.");
  if (chosen.length > 0) await inScratch((scratch) => runSections(chosen, scratch));
  if (matches("memory")) console.log(runScript("memory"));
  if (matches("queue") && serverProgram()) console.log(runScript("queue"));
  else if (matches("queue")) console.error("The queue is left out: it needs valkey-server.");
}
