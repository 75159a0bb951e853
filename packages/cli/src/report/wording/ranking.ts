// The ranking and the method, in words and tables.
import { count } from "../../terminal/output.js";
import type { Driver, Report } from "../report.js";
import { clipped, counted, listed, percent, signed, whole } from "./format.js";

export function disclaimer({ about }: Report): string {
  return `A score is not evidence of wrongdoing, nor a finding about any one ${about.rowNoun[0]}. It says only that the figures resemble those of the known ${about.positiveNoun[1]}.`;
}

export function rankingText({ ranking: { total, top }, data, about }: Report): string {
  const method = `All ${counted(total, about.rowNoun)} are ranked, each by the mean score of all the candidates, fitted without that row.`;
  if (top.length === 0) return method;
  const held = top.map(({ size, positives, labelled }) => {
    const unknown = labelled < size ? ` (and ${size - labelled} with no label)` : "";
    return `the top ${size} hold ${positives}${unknown}`;
  });
  return `${method} Of the ${counted(data.positives, about.positiveNoun)}, ${listed(held)}. By chance alone, they would be ${percent(data.positives / total)} of any such list.`;
}

export function listingText({ ranking: { total, rows } }: Report): string {
  const drivers =
    "Beside each score are the features that moved it most, with their values and how far each raised (+) or lowered (-) it. Scores order the rows, and are not probabilities.";
  if (rows.length === total) return drivers;
  return `Only the first ${count(rows.length, "row")} are listed and explained: --scores FILE writes all ${whole(total)}. ${drivers}`;
}

export function driverValue({ value }: Driver): string {
  if (typeof value !== "number") return clipped(String(value ?? "missing"));
  return value.toLocaleString(
    "en-US",
    Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 },
  );
}

export function driverText(driver: Driver): string {
  return `${driver.feature} ${signed(driver.effect, 2)}`;
}

export function methodFacts({ method }: Report): [name: string, value: string][] {
  const { file, sha256, credit, seed, versions } = method;
  const facts: [string, string | null][] = [
    ["Data", file],
    ["SHA-256", sha256],
    ["Credit", credit],
    ["Seed", String(seed)],
    ["Versions", `Sepal ${versions.sepal}, Node ${versions.node}`],
  ];
  return facts.filter((fact): fact is [string, string] => fact[1] !== null);
}
