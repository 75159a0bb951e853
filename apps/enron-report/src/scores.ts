import { Table } from "@sepal/datasets";
import type { RankedRow, Report } from "./report.js";
import { driverText } from "./wording/ranking.js";

/** The whole ranking as CSV. The rows that the report lists have their drivers too. */
export function renderScores({ ranking, about }: Report, everyRow: readonly RankedRow[]): string {
  const records = everyRow.map((entry, at) => ({
    ...entry,
    drivers: ranking.rows[at]?.drivers.map(driverText).join("; ") || null,
    ...(about.isFictional && { source: "fictional firm" }),
  }));
  return Table.fromRecords(records).toCsv();
}
