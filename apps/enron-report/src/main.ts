#!/usr/bin/env node
import { createProgram, defineReport, Option, runProgram } from "@sepal/cli";

const EXAMPLES = `  enron-report --sample      a fictional firm, with no download
  enron-report --download    the Enron table, fetched once

Without --target, --data names a copy of the Enron table. That is scored by F2, on 1,000 splits.`;

const program = createProgram("enron-report", new URL("../package.json", import.meta.url))
  .optionsGroup("The Enron study:")
  .addOption(
    new Option("--download", "fetch the Enron table if it is not found").conflicts([
      "data",
      "target",
    ]),
  )
  .addOption(
    new Option("--sample", "use a fictional firm").conflicts(["data", "download", "target"]),
  );

defineReport(program, {
  load: async (flags) => (await import("./load.js")).load(flags),
  json: { replay: [], study: null },
}).addHelpText("after", EXAMPLES);

await runProgram(program);
