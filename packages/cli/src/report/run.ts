// One run: load the input, check the outputs, compute the result, and write it in every form.
import { SepalError } from "@sepal/linalg";
import { saveModel } from "@sepal/models";
import { checkOutputs, type FileKind, MODEL_FILE, type Output, writeOutput } from "../outputs.js";
import { withExecutor } from "../queue.js";
import { note, print, printJson } from "../terminal/output.js";
import { withProgress } from "../terminal/progress.js";
import { withoutAddresses } from "./addresses.js";
import { type Analysis, analyse } from "./analysis/analyse.js";
import type { ReportFlags, ReportPreset } from "./flags.js";
import { loadInput } from "./input/load.js";
import { renderPage } from "./page/page.js";
import { RANKING_FILE, renderRanking } from "./ranking-csv.js";
import type { Report } from "./report.js";
import { renderText } from "./terminal.js";

interface ReportOutput extends Output {
  readonly content: string;
  render(analysis: Analysis): string;
}

interface Invocation {
  /** A command line that gives the same result. */
  readonly command: string;
  readonly version: string;
}

const PAGE_FILE: FileKind = {
  name: "a report",
  recognises: (head) =>
    head.startsWith("<!doctype html>") &&
    /<meta name="generator" content="Sepal">|<section id="answer" aria-label/.test(head),
};

const ROWS_IN_JSON = 200;

function jsonOf({ report }: Analysis): Report {
  const rows = report.ranking.rows.slice(0, ROWS_IN_JSON);
  return { ...report, ranking: { ...report.ranking, rows } };
}

function outputsOf(flags: ReportFlags): ReportOutput[] {
  const all: (Omit<ReportOutput, "path"> & { path?: string })[] = [
    {
      flag: "--out",
      path: flags.out,
      kind: PAGE_FILE,
      content: "report",
      render: renderPage,
    },
    {
      flag: "--scores",
      path: flags.scores,
      kind: RANKING_FILE,
      content: "ranking",
      render: renderRanking,
    },
    {
      flag: "--save-model",
      path: flags.saveModel,
      kind: MODEL_FILE,
      content: "model",
      render: ({ model }) => saveModel(model),
    },
  ];
  return all.filter((output): output is ReportOutput => output.path !== undefined);
}

async function run(
  flags: ReportFlags,
  { command, version }: Invocation,
  preset?: ReportPreset,
): Promise<void> {
  const { input, path } = await withProgress("Reading the table", (onProgress) => {
    onProgress(0);
    return loadInput(flags, preset);
  });
  const outputs = outputsOf(flags);
  const rules = { inputs: [path, flags.load], force: flags.force };
  await checkOutputs(outputs, rules);

  const { seed, folds, metric, cost, effort } = flags;
  await withExecutor(flags, async (pool) => {
    const analysis = await analyse(input, {
      seed,
      folds,
      metric,
      cost,
      effort,
      pool,
      command,
      versions: { sepal: version, node: process.versions.node },
      stage(label, work) {
        if (!flags.brief) note(`${label}…`);
        return withProgress(label, work);
      },
    });
    // The result comes first, so that a file that cannot be written does not lose it.
    if (flags.json)
      printJson({ ...jsonOf(analysis), ...preset?.json, ...analysis.supplement?.json });
    else print(`\n${renderText(analysis, flags)}\n`);
    for (const output of outputs) {
      await writeOutput(output, output.render(analysis), rules);
      note(`Wrote the ${output.content} to ${output.path}`);
    }
  });
}

export async function runReport(
  flags: ReportFlags,
  invocation: Invocation,
  preset?: ReportPreset,
): Promise<void> {
  try {
    await run(flags, invocation, preset);
  } catch (error) {
    // A message may quote a cell.
    throw error instanceof SepalError
      ? new SepalError(error.code, withoutAddresses(error.parts))
      : error;
  }
}
