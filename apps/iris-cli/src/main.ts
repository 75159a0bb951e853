#!/usr/bin/env node
import { runProgram } from "@sepal/eval/cli";
import { defineProgram } from "./program.js";

const [node, script, ...args] = process.argv;
const namesNoCommand = args.length === 0 || /^--(?!help$|version$)/.test(args[0]);

await runProgram(defineProgram(), [node, script, ...(namesNoCommand ? ["train"] : []), ...args]);
