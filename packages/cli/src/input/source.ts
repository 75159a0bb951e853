import { buffer } from "node:stream/consumers";
import { SepalError } from "@sepal/linalg";

const STANDARD_INPUT = "-";

/** What `--data` names: a path, or the bytes of standard input, which can then be read twice. */
export async function openSource(data = STANDARD_INPUT): Promise<string | Uint8Array> {
  if (data !== STANDARD_INPUT) return data;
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
