import type { BigIntStats } from "node:fs";
import { access, constants, realpath, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { fileError } from "./file-error.js";

export interface OutputOptions {
  /**
   * Files that must not be written over, under any name or link. `undefined` is passed over.
   * @default []
   */
  readonly inputs?: readonly (string | undefined)[];
}

/** Refuses a path that `writeFileAtomic` would refuse, so that a long run can fail at its start. */
export async function checkOutputPath(
  path: string,
  { inputs = [] }: OutputOptions = {},
): Promise<void> {
  try {
    if (path === "") throw new Error("the path is empty");
    const existing = await statIfAny(path);
    if (existing?.isDirectory() || /[/\\]$/.test(path)) throw new Error("it is a folder");
    // Renaming over a device or a pipe would replace it.
    if (existing && !existing.isFile()) throw new Error("it is not an ordinary file");
    for (const input of inputs) {
      const other = existing && input !== undefined ? await statIfAny(input) : undefined;
      if (existing && other?.ino === existing.ino && other.dev === existing.dev) {
        throw new Error(`it is the input '${input}'. Choose another path`);
      }
    }
    const folder = dirname(existing ? await realpath(path) : path);
    if (!(await statIfAny(folder))) throw new Error(`the folder '${folder}' does not exist`);
    await access(folder, constants.W_OK);
    if (existing) await access(path, constants.W_OK);
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/**
 * Writes the whole file or nothing. After a full disk or Ctrl-C, an earlier file at `path` is as it
 * was, and no temporary file is left.
 */
export async function writeFileAtomic(
  path: string,
  contents: string | Uint8Array | Iterable<string> | AsyncIterable<string>,
  options: OutputOptions = {},
): Promise<void> {
  await checkOutputPath(path, options);
  const { default: replaceFile } = await import("write-file-atomic");
  try {
    // The library writes once and ignores a short write, which is what a disk that fills up gives.
    // So it is handed nothing to write, and Node, which does notice, fills its temporary file.
    await replaceFile(path, undefined as never, {
      tmpfileCreated: (temporary) => writeFile(temporary, contents),
    });
  } catch (error) {
    throw fileError("write", path, error);
  }
}

export async function statIfAny(path: string): Promise<BigIntStats | undefined> {
  try {
    return await stat(path, { bigint: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
