#!/usr/bin/env node
import { runProgram } from "@sepal/cli";
import { program } from "./program.js";

await runProgram(program());
