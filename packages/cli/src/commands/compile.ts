import { extname } from "node:path";
import { SepalError, show } from "@sepal/linalg";
import { type Command, InvalidArgumentError } from "commander";
import { forceOption } from "../flags/shared.js";
import type { FileKind } from "../outputs.js";
import { note } from "../terminal/output.js";

interface CompileFlags {
  readonly load: string;
  readonly out: string;
  readonly reasons?: boolean;
  readonly level?: number;
  readonly force?: boolean;
}

const LANGUAGES = new Map<string, "ts" | "js">([
  [".ts", "ts"],
  [".mts", "ts"],
  [".js", "js"],
  [".mjs", "js"],
]);

function share(text: string): number {
  if (Number(text) > 0 && Number(text) < 1) return Number(text);
  throw new InvalidArgumentError("It must be a share between 0 and 1, such as 0.95.");
}

async function runCompile({ load, out, reasons, level, force }: CompileFlags): Promise<void> {
  const language = LANGUAGES.get(extname(out));
  if (!language) {
    throw new SepalError(
      "invalid-option",
      `--out must end in .ts, .mts, .js or .mjs, which says what to write, but it is ${show(out)}.`,
    );
  }
  const [{ compileModel, isCompiledModel }, { loadSaved }, { writeOutput }] = await Promise.all([
    import("@sepal/models/compile"),
    import("../input/saved-model.js"),
    import("../outputs.js"),
  ]);
  const kind: FileKind = { name: "a compiled model", recognises: isCompiledModel };
  const { model } = await loadSaved(load, {});
  const source = compileModel(model, { language, reasons, level });
  await writeOutput({ flag: "--out", path: out, kind }, source, { force, inputs: [load] });
  note(
    `Wrote ${out} (${Math.ceil(Buffer.byteLength(source) / 1000)} KB). It exports predict(row).`,
  );
}

export function addCompileCommand(program: Command): Command {
  program
    .command("compile")
    .description("write a saved model as one module that needs nothing else")
    .requiredOption("--load <file>", "a model that train --out saved")
    .requiredOption("--out <file>", "the module: a .ts, .mts, .js or .mjs file")
    .option("--reasons", "include what predict(row, { reasons: 3 }) needs")
    .option("--level <share>", "the level of a regressor's intervals (default: 0.9)", share)
    .addOption(forceOption())
    .addHelpText(
      "after",
      `\nExample:\n  ${program.name()} compile --load model.json --out churn.ts`,
    )
    .action(runCompile);
  return program;
}
