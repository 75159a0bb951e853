import type { TestResult } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { heading } from "./heading.js";

export function testText(result: TestResult): string[] {
  const task = TASKS[result.task];
  return [
    heading(result, result.testRows),
    ...task.tables(result),
    task.verdict(result).join("\n"),
  ];
}
