// What command-line programs built on Sepal share. Unlike the main entry, it needs Node.
export { Command, Option } from "commander";
export { type Labels, labelsIn } from "./labels.js";
export { count, note, print, printJson, write } from "./output.js";
export { positiveNumber, repeated, wholeNumber } from "./parsers.js";
export { checkFinite, type Problem, type ProblemOptions, toProblem } from "./problem.js";
export { createProgram, runProgram } from "./program.js";
export { withProgress } from "./progress.js";
export { addReadFlags, type ReadFlags, readOptionsOf, withFlagNames } from "./read-flags.js";
export { threadsOption, withPool } from "./threads.js";
