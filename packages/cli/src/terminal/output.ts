import { once } from "node:events";
import { printable } from "@sepal/linalg";
import { withFlagNames } from "../flags/read-flags.js";

/** `printable`, for text that has lines of its own. */
export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

/** Writes to standard output as it is, and waits while the reader is behind. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

/** Writes lines to standard output. Nothing in them can steer a terminal. */
export function print(text: string): void {
  process.stdout.write(`${printableLines(text)}\n`);
}

/** Writes a value to standard output as JSON, in which NaN is `null`. */
export function printJson(value: unknown): void {
  // The escapes of `printable` are JSON's own, so the value is unchanged.
  print(JSON.stringify(value, null, 2));
}

/** Writes a line to standard error, with the reader's options named by their flags. */
export function note(text: string): void {
  process.stderr.write(`${printable(withFlagNames(text))}\n`);
}

/** A number with its noun: "1 row", "1,200 rows". */
export function count(size: number, noun: string, plural = `${noun}s`): string {
  return `${size.toLocaleString("en-US")} ${size === 1 ? noun : plural}`;
}
