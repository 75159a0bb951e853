// The files that a command writes. It replaces only what it could have written itself.
import { createReadStream } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { checkOutputPath, fileError, writeFileAtomic } from "@sepal/datasets/node";
import { SepalError, show } from "@sepal/linalg";

const HEAD_BYTES = 65_536;

export interface FileKind {
  /** With its article, as in "a saved model". */
  readonly name: string;
  /** Whether a file that starts with this text is one. */
  recognises(head: string): boolean;
}

export interface Output {
  readonly flag: string;
  readonly path: string;
  readonly kind: FileKind;
}

export interface OutputRules {
  /** Files that are never written over. `undefined` is passed over. */
  readonly inputs?: readonly (string | undefined)[];
  /** Whether a file of another kind may be. */
  readonly force?: boolean;
}

export const MODEL_FILE: FileKind = {
  name: "a saved model",
  recognises: (head) => /^\s*\{\s*"format":\s*"sepal-model"/.test(head),
};

async function checkKind({ flag, path, kind }: Output): Promise<void> {
  const head = await text(createReadStream(path, { end: HEAD_BYTES })).catch((error) => {
    if (error.code !== "ENOENT") throw fileError("read", path, error);
  });
  if (!head || kind.recognises(head)) return;
  throw new SepalError(
    "io-failed",
    `${show(path)} exists and is not ${kind.name}. Give ${flag} another path, or add --force to replace it.`,
  );
}

/** Refuses what `writeOutput` would refuse, so that a long run can fail at its start. */
export async function checkOutputs(
  outputs: readonly Output[],
  { inputs, force }: OutputRules,
): Promise<void> {
  const taken = new Map<string, string>();
  for (const output of outputs) {
    const { flag, path } = output;
    if (path === "-") {
      throw new SepalError("invalid-option", `${flag} takes a file's name, and - is not one.`);
    }
    await checkOutputPath(path, { inputs });
    if (!force) await checkKind(output);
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

/** Writes the whole file or nothing. It checks again, as a file may have come during the work. */
export async function writeOutput(
  output: Output,
  contents: string | Iterable<string> | AsyncIterable<string>,
  rules: OutputRules,
): Promise<void> {
  await checkOutputs([output], rules);
  await writeFileAtomic(output.path, contents);
}
