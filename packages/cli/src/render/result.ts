import type { CommonFlags } from "../flags/flags.js";
import { note, print, printJson } from "../terminal/output.js";

/** Prints a result as text or JSON. Its warnings also go to standard error, and last, to be seen. */
export function printResult<Result extends { notes: string[]; warnings: string[] }>(
  result: Result,
  sectionsOf: (result: Result) => (string | undefined)[],
  { json }: CommonFlags,
): void {
  if (json) printJson(result);
  else print(sectionsOf(result).filter(Boolean).join("\n\n"));
  for (const warning of result.warnings) note(`warning: ${warning}`);
}
