import { formatTable } from "@sepal/eval";
import type { DataSummary, Subject } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { count } from "../terminal/output.js";
import { featureList } from "./feature-list.js";

type Fact = readonly [name: string, value: string];

/** How rows are split, after the sizes of the parts. */
export function splitRule({ time, grouped, seed }: DataSummary): string {
  const rules = [
    time !== undefined && `later rows by ${time}`,
    grouped && "related rows together",
    `seed ${seed}`,
  ];
  return rules.filter(Boolean).join(", ");
}

/** What a command worked on, with `more` facts of its own, and then what was inferred. */
export function heading(subject: Subject, rows: number, ...more: Fact[]): string {
  const { data, task, target, features, notes } = subject;
  const facts: Fact[] = [
    ["Data", `${data}: ${count(rows, "row")}, ${count(features.length, "feature")}`],
    ["Features", featureList(features)],
    ["Target", `${target}, ${TASKS[task].describe(subject)}`],
    ...more,
    ...notes.map((text): Fact => ["Note", text]),
  ];
  return formatTable(facts, { align: ["left", "left"] });
}
