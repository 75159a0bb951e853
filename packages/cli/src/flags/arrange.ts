import { SepalError } from "@sepal/linalg";
import type { Command } from "commander";

/** A row such as `-5.1,3.5` and a lone `-` are not flags. */
const FLAG = /^--[a-z]|^-[a-z]$/i;
const ABOUT_THE_PROGRAM = ["-h", "--help", "-V", "--version"];

/**
 * Puts arguments as commander must have them: the command, its flags, and after `--` its values.
 * `fallback` is the command where none is named.
 */
export function arrange(program: Command, args: readonly string[], fallback?: string): string[] {
  const options = [program, ...program.commands].flatMap((command) => command.options);
  const flags: string[] = [];
  const words: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--") words.push(...rest.splice(0));
    else (FLAG.test(arg) ? flags : words).push(arg);
    if (!options.some(({ long, required }) => long === arg && required)) continue;
    const value = rest.shift();
    if (value === undefined || FLAG.test(value)) {
      const remedy =
        value === undefined ? "" : ` If ${value} is that value, write ${arg}=${value}.`;
      throw new SepalError("invalid-option", `${arg} needs a value.${remedy}`);
    }
    flags.push(value);
  }
  const isAboutProgram =
    flags.length > 0 && flags.every((flag) => ABOUT_THE_PROGRAM.includes(flag));
  const name = words.shift() ?? (isAboutProgram ? undefined : fallback);
  if (!program.commands.some((command) => command.name() === name)) return [...args];
  return [name as string, ...flags, "--", ...words];
}
