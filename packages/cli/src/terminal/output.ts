import { once } from "node:events";
import { fstatSync, writeFileSync } from "node:fs";
import { fileError } from "@sepal/datasets/node";
import { type Message, printable } from "@sepal/linalg";
import { withFlags } from "../flags/spelling.js";

export { formatCount as count } from "@sepal/eval";

const STANDARD_OUTPUT = 1;

let isClosed = false;

/** `printable`, for text that has lines of its own. */
export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

/** A queue's address may be typed in the wrong place, where a message would quote it. */
export function withoutPasswords(text: string): string {
  const secrets = process.argv.flatMap((word) => /rediss?:\/\/(.+@)/is.exec(word)?.[1] ?? []);
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "***@"), text);
}

/** Passes the failures of standard output on. A reader such as `head` that has had enough is none. */
export function watchOutput(onFailure: (error: Error) => void): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (!isClosed && error.code !== "EPIPE")
      onFailure(fileError("write", "standard output", error));
    isClosed = true;
  });
  // So that a file which outgrows its limit is a failed write, and not the end of the process.
  process.on("SIGXFSZ", () => undefined);
  // Progress that nobody can read is no reason to lose the result.
  process.stderr.on("error", () => undefined);
}

/** Returns false if the reader is behind. */
function send(text: string): boolean {
  if (isClosed) return true;
  // Without `bigint`, the stats of a pipe linger in Node, which then misreads links to modules.
  if (!fstatSync(STANDARD_OUTPUT, { bigint: true }).isFile()) return process.stdout.write(text);
  try {
    // To a file, `process.stdout` writes once and ignores a short write.
    writeFileSync(STANDARD_OUTPUT, text);
    return true;
  } catch (error) {
    throw fileError("write", "standard output", error);
  }
}

/** Writes to standard output as it is, at the reader's pace, for as long as there is a reader. */
export async function write(chunks: AsyncIterable<string>): Promise<void> {
  for await (const chunk of chunks) {
    // `watchOutput` has the failure.
    if (!send(chunk)) await once(process.stdout, "drain").catch(() => undefined);
    if (isClosed) return;
  }
}

/** Writes lines to standard output. Nothing in them can steer a terminal. */
export function print(text: string): void {
  send(`${printableLines(text)}\n`);
}

/** Writes a value to standard output as JSON, in which NaN is `null`. */
export function printJson(value: unknown): void {
  // The escapes of `printable` are JSON's own, so the value is unchanged.
  print(JSON.stringify(value, null, 2));
}

/** Writes a line to standard error, with options named by their flags. */
export function note(text: Message | string): void {
  process.stderr.write(`${printable(withoutPasswords(withFlags(text)))}\n`);
}
