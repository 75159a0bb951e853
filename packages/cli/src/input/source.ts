import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { SepalError } from "@sepal/linalg";

const STANDARD_INPUT = "-";

/** A path, or bytes. Either can be read twice. */
export type Source = string | Uint8Array;

/** What `--data` names. */
export async function openSource(data = STANDARD_INPUT): Promise<Source> {
  if (data !== STANDARD_INPUT) {
    // `readTable` says what is wrong with a path.
    const isPipe = await stat(data).then(
      (file) => file.isFIFO(),
      () => false,
    );
    return isPipe ? readFile(data) : data;
  }
  const bytes = process.stdin.isTTY ? undefined : await buffer(process.stdin);
  if (bytes?.length) return bytes;
  throw new SepalError(
    "invalid-input",
    "There is no input. Name a file with --data or pipe one in. --help has examples.",
  );
}

/** The file behind `--data`, which no output may replace. */
export function pathOf(data = STANDARD_INPUT): string {
  return data === STANDARD_INPUT ? "/dev/stdin" : data;
}

export function nameOf(data = STANDARD_INPUT): string {
  return data === STANDARD_INPUT ? "standard input" : data;
}
