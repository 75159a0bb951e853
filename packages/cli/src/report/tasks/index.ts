import type { About, TargetKind } from "../report.js";
import { MANY_CLASSES } from "./many-classes.js";
import { NUMBER } from "./number.js";
import type { ReportTask } from "./report-task.js";
import { TWO_CLASSES } from "./two-classes.js";

const REPORT_TASKS: Record<TargetKind, ReportTask> = {
  twoClasses: TWO_CLASSES,
  manyClasses: MANY_CLASSES,
  number: NUMBER,
};

export function taskOf({ task }: About): ReportTask {
  return REPORT_TASKS[task];
}
