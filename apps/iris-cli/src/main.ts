#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { addTableCommands, createProgram, type Preset, runProgram } from "@sepal/cli";

const IRIS: Preset = {
  table: { name: "Iris", load: async () => (await import("./study.js")).irisTable() },
  model: {
    name: "study",
    task: "classification",
    load: async () => (await import("./study.js")).STUDY,
  },
  saved: {
    name: "the Iris study's",
    // The build writes it beside the bundle.
    path: fileURLToPath(new URL("study-model.json", import.meta.url)),
    // As in `SepalLengthCm` and `sepal length (cm)`.
    aliases: (column) => [`${column} cm`],
  },
  examples: ["train --hidden 16 --epochs 2000 --cv 5", "predict 5.1 3.5 1.4 0.2"],
};

const program = createProgram("iris-cli", new URL("../package.json", import.meta.url));
addTableCommands(program, IRIS);

await runProgram(program, "train");
