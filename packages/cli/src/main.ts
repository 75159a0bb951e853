import { addCompileCommand } from "./commands/compile.js";
import { addImportCommand } from "./commands/import.js";
import { addTableCommands } from "./commands/index.js";
import { addWorkerCommand } from "./commands/worker.js";
import { createProgram, runProgram } from "./program.js";
import { addReportCommand } from "./report/command.js";

// The bundle that runs is two folders below the manifest.
const program = createProgram("sepal", new URL("../../package.json", import.meta.url));
addReportCommand(addTableCommands(program));
addImportCommand(program);
addCompileCommand(program);
addWorkerCommand(program);

await runProgram(program);
