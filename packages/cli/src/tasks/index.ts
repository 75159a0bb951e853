import type { TaskName } from "@sepal/models";
import { CLASSIFICATION } from "./classification/index.js";
import { REGRESSION } from "./regression/index.js";
import type { TaskCommands } from "./task-commands.js";

export const TASKS: Record<TaskName, TaskCommands> = {
  classification: CLASSIFICATION,
  regression: REGRESSION,
};
