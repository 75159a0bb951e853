import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { printable, SepalError } from "@sepal/linalg";
import { Command, CommanderError } from "commander";
import { arrange } from "./flags/arrange.js";
import { nameFlagsOf } from "./flags/spelling.js";
import { note, printableLines, watchOutput, withoutPasswords } from "./terminal/output.js";

const EXIT_MISTAKE = 1;
/** `EX_SOFTWARE` of sysexits.h. */
const EXIT_BUG = 70;

/** Commander puts a suggestion on a line of its own. */
function oneLine(message: string): string {
  return message.trimEnd().replace("\n(", " (");
}

/** A program with `--help`, and with `--version` from the `package.json` at `manifest`. */
export function createProgram(name: string, manifest: URL): Command {
  const { version, description } = JSON.parse(readFileSync(manifest, "utf8"));
  return new Command(name)
    .description(description)
    .version(version, "-V, --version", "show the version")
    .helpOption("-h, --help", "show this help")
    .configureOutput({
      outputError: (text, write) => write(`${printable(oneLine(withoutPasswords(text)))}\n`),
    })
    .exitOverride();
}

/** Says what went wrong, and returns the exit code. */
function report(error: unknown, name: string): number {
  // Commander has written its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode;
  if (error instanceof SepalError) {
    note(["error: ", ...error.parts]);
    return EXIT_MISTAKE;
  }
  note(`${name} has a bug. Please report it, with the command and what follows.`);
  process.stderr.write(`${printableLines(withoutPasswords(inspect(error)))}\n`);
  return EXIT_BUG;
}

/**
 * Runs a program. A user's mistake is one message and exit code 1; anything else is a bug, with its
 * stack and exit code 70. Ctrl-C is left to the system on purpose: a handler would have to wait for
 * the event loop, and without one the process ends at once, even inside a kernel. Only a queue,
 * which has jobs to take back, sets one.
 */
export async function runProgram(program: Command, defaultCommand?: string): Promise<void> {
  const fail = (error: unknown): void => {
    process.exitCode = report(error, program.name());
  };
  watchOutput(fail);
  program.hook("preAction", (_, command) => nameFlagsOf(command));
  try {
    const args = arrange(program, process.argv.slice(2), defaultCommand);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    fail(error);
  }
}
