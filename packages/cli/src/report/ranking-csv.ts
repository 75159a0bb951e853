import { Table } from "@sepal/datasets";
import { printable } from "@sepal/linalg";
import type { FileKind } from "../outputs.js";
import type { Analysis } from "./analysis/analyse.js";
import { signed } from "./format.js";
import type { Driver } from "./report.js";

export const RANKING_FILE: FileKind = {
  name: "a ranking",
  recognises: (head) => /^rank,row,id,label,score,drivers(?:,source)?\r?\n/.test(head),
};

function driverText({ feature, effect }: Driver): string {
  return `${feature} ${signed(effect, 2)}`;
}

/** The whole ranking as CSV. The rows that the report lists have their drivers too. */
export function renderRanking({ report: { ranking, about }, everyRow }: Analysis): string {
  const records = everyRow.map((entry, at) => ({
    ...entry,
    id: printable(entry.id),
    label: typeof entry.label === "string" ? printable(entry.label) : entry.label,
    drivers: printable(ranking.rows[at]?.drivers.map(driverText).join("; ") ?? "") || null,
    ...(about.isFictional && { source: "fictional firm" }),
  }));
  return Table.fromRecords(records).toCsv();
}
