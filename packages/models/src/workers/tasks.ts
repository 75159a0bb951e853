import { predictTask } from "../contract/inference.js";
import type { Task } from "../contract/routine.js";
import { growTask } from "../tree/grow/grow-task.js";
import { rankTask } from "../tree/rank/ranks.js";
import { foldTask } from "./fold-task.js";

/** A task of any kind. */
export type AnyTask = Task<never, never, unknown>;

/** Every task that a worker knows without being told. */
export const TASKS: readonly AnyTask[] = [foldTask, growTask, rankTask, predictTask];
