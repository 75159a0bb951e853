// The commands, and what command-line programs built on Sepal share.
export { Command, Option } from "commander";
export { addTableCommands } from "./commands/index.js";
export { positiveNumber, repeated, wholeNumber } from "./flags/parsers.js";
export { addReadFlags, type ReadFlags, readOptionsOf } from "./flags/read-flags.js";

export { withFlags } from "./flags/spelling.js";
export type { Preset, PresetRecipe } from "./preset.js";
export { createProgram, runProgram } from "./program.js";
export { defineReport } from "./report/command.js";
export type { ReportFlags, ReportPreset } from "./report/flags.js";
export { count, note, print, printJson, write } from "./terminal/output.js";
export { withProgress } from "./terminal/progress.js";
export { threadsOption, withPool } from "./threads.js";
