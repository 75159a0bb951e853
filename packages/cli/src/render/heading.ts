import { formatTable } from "@sepal/eval";
import { showList } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { count } from "../terminal/output.js";
import { featureList } from "./feature-list.js";

type Fact = readonly [name: string, value: string];

interface Subject {
  readonly data: string;
  readonly target: string;
  readonly classes: readonly Label[];
  readonly features: readonly string[];
  readonly notes: readonly string[];
}

/** What a command worked on, with `more` facts of its own, and then what was inferred. */
export function heading(subject: Subject, rows: number, ...more: Fact[]): string {
  const { data, target, classes, features, notes } = subject;
  const facts: Fact[] = [
    ["Data", `${data}: ${count(rows, "row")}, ${count(features.length, "feature")}`],
    ["Features", featureList(features)],
    [
      "Target",
      `${target}, with ${count(classes.length, "class", "classes")}: ${showList(classes, String)}`,
    ],
    ...more,
    ...notes.map((text): Fact => ["Note", text]),
  ];
  return formatTable(facts, { align: ["left", "left"] });
}
