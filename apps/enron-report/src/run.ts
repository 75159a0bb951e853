// One run: load a study, check the outputs, compute the result, and write it in every form.
import { realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { note, print, printJson, withPool, withProgress } from "@sepal/cli";
import { checkOutputPath, writeFileAtomic } from "@sepal/datasets/node";
import { SepalError, show } from "@sepal/linalg";
import { saveModel } from "@sepal/models";
import { type Analysis, analyse } from "./analysis/analyse.js";
import type { Flags } from "./flags.js";
import { loadStudy } from "./load-study.js";
import { renderScores } from "./scores.js";
import { renderText } from "./terminal.js";

interface Output {
  readonly flag: string;
  readonly path: string;
  readonly content: string;
  render(analysis: Analysis): string | Promise<string>;
}

function outputsOf({ out, scores, saveModel: model }: Flags): Output[] {
  const all: (Omit<Output, "path"> & { path?: string })[] = [
    {
      flag: "--out",
      path: out,
      content: "report",
      render: async ({ report }) => (await import("./page/page.js")).renderPage(report),
    },
    {
      flag: "--scores",
      path: scores,
      content: "ranking",
      render: ({ report, everyRow }) => renderScores(report, everyRow),
    },
    {
      flag: "--save-model",
      path: model,
      content: "model",
      render: ({ model }) => saveModel(model),
    },
  ];
  return all.filter((output): output is Output => output.path !== undefined);
}

async function checkOutputs(outputs: readonly Output[], input: string | undefined): Promise<void> {
  const taken = new Map<string, string>();
  for (const { flag, path } of outputs) {
    await checkOutputPath(path, { inputs: [input] });
    const real = await realpath(path).catch(async () =>
      join(await realpath(dirname(path)), basename(path)),
    );
    if (taken.has(real)) {
      throw new SepalError(
        "invalid-option",
        `${taken.get(real)} and ${flag} both name ${show(path)}. Give each a file of its own.`,
      );
    }
    taken.set(real, flag);
  }
}

export async function run(flags: Flags, command: string, version: string): Promise<void> {
  const { study, path: input } = await loadStudy(flags);
  const outputs = outputsOf(flags);
  await checkOutputs(outputs, input);

  const { seed, folds, metric } = flags;
  const analysis = await withPool(flags.threads, (pool) =>
    analyse(study, {
      seed,
      folds,
      metric,
      pool,
      command,
      versions: { sepal: version, node: process.versions.node },
      stage(label, work) {
        note(`${label}…`);
        return withProgress(label, work);
      },
    }),
  );

  // Files first: a reader that closes the pipe ends the process.
  for (const { path, render } of outputs)
    await writeFileAtomic(path, await render(analysis), { inputs: [input] });
  if (flags.json) printJson(analysis.report);
  else print(`\n${renderText(analysis.report)}\n`);
  for (const { path, content } of outputs) note(`Wrote the ${content} to ${path}`);
}
