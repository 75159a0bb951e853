#!/usr/bin/env node
import { runProgram } from "@sepal/eval/cli";
import { program } from "./program.js";

await runProgram(program());
