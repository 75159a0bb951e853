import { expectationLine } from "../monitor/expected.js";
import type { TestResult } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { heading } from "./heading.js";

export function testText(result: TestResult): string[] {
  const task = TASKS[result.task];
  const { expected, drift } = result;
  return [
    heading(result, result.testRows),
    ...task.tables(result),
    [
      ...task.verdict(result),
      expected && expectationLine(expected, result),
      drift?.length === 0 && "No column has changed clearly since training.",
    ]
      .filter(Boolean)
      .join("\n"),
  ];
}
