import { type Column, cellOf, looseName, SepalError, show, showList } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { count } from "../terminal/output.js";

export interface Labels {
  /** The indices of the rows that have a label. */
  readonly rows: number[];
  /** The label of each of those rows. */
  readonly y: Label[];
  /** What was set aside or merged, as sentences. */
  readonly notes: string[];
}

/** For each category, the commonest of the spellings that differ from it only in case or spaces. */
function commonSpellings({ values, categories = [] }: Column, notes: string[]): string[] {
  const uses = new Array<number>(categories.length).fill(0);
  for (const code of values) if (!Number.isNaN(code)) uses[code]++;
  const spellings = new Map<string, string[]>();
  for (const code of [...categories.keys()].sort((a, b) => uses[b] - uses[a])) {
    const key = looseName(categories[code]);
    if (uses[code] > 0) spellings.set(key, [...(spellings.get(key) ?? []), categories[code]]);
  }
  const merged = [...spellings.values()].filter((group) => group.length > 1);
  if (merged.length > 0) {
    const list = showList(merged, ([usual, ...rest]) => `${showList(rest)} as ${show(usual)}`);
    notes.push(`Labels that differ only in letter case or spaces are one class: ${list}.`);
  }
  return categories.map((text) => spellings.get(looseName(text))?.[0].trim() ?? "");
}

/** The labels in a column. Gaps are set aside, and spellings of one label are made the same. */
export function labelsIn(column: Column): Labels {
  const name = show(column.name);
  if (column.kind === "date") {
    throw new SepalError(
      "invalid-input",
      `Column ${name} holds dates, not classes. Name the column of classes with --target.`,
    );
  }
  const labels: Labels = { rows: [], y: [], notes: [] };
  const categories = column.categories && commonSpellings(column, labels.notes);
  const header = { ...column, categories };
  column.values.forEach((value, row) => {
    const label = cellOf(header, value) as Label | null;
    if (label === null || label === "") return;
    labels.rows.push(row);
    labels.y.push(label);
  });
  if (labels.rows.length === 0) {
    throw new SepalError(
      "invalid-input",
      `Column ${name} has no labels. Name the column of classes with --target.`,
    );
  }
  const unlabelled = column.values.length - labels.rows.length;
  if (unlabelled > 0) {
    labels.notes.push(`Set aside ${count(unlabelled, "row")} with no label in ${name}.`);
  }
  return labels;
}
