// Measurements as Markdown.
import type { Case } from "./cases.js";
import type { Measurement } from "./work.js";

/** The most that a fit may slow down with ten times the rows. */
const MAX_GROWTH = 15;

export function figure(value: number, digits = 3): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: digits });
}

export function time(seconds: number | undefined): string {
  if (seconds === undefined) return "";
  if (seconds >= 1) return `${figure(seconds)} s`;
  return seconds >= 1e-3 ? `${figure(seconds * 1e3)} ms` : `${figure(seconds * 1e6)} µs`;
}

function score(value: number | null | undefined, data: Case["data"]): string {
  if (typeof value !== "number") return "";
  return data.startsWith("numeric") ? `RMSE ${value.toFixed(3)}` : `${(100 * value).toFixed(1)}%`;
}

export function megabytes(bytes: number | undefined): string {
  return bytes === undefined ? "" : `${Math.round(bytes / 1e6)} MB`;
}

export function line(...cells: string[]): string {
  return `| ${cells.join(" | ")} |`;
}

export function header(...titles: string[]): string {
  return `\n${line(...titles)}\n${line(...titles.map(() => "---"))}`;
}

export const CASE_HEADER = header(
  ...["case", "Sepal", "first run", "score", "peak memory"],
  ...["peer", "its time", "its score", "ratio", "target"],
);

/** A line for each peer. Ours is filled in on the first. A peer with no measurement failed. */
export function caseLines(
  { name, data, peers, targets }: Case,
  ours: Measurement | undefined,
  theirs: readonly (Measurement | undefined)[],
): string {
  const left = ours
    ? [
        name,
        time(ours.seconds),
        time(ours.firstSeconds),
        score(ours.score, data),
        megabytes(ours.peakBytes),
      ]
    : [name, "failed", "", "", ""];
  const rights = peers.map((peer, index) => {
    const its = theirs[index];
    if (!its) return [peer, "failed", "", "", ""];
    const cells = [peer, time(its.seconds), score(its.score, data)];
    if (!ours) return [...cells, "", ""];
    const ratio = its.seconds / ours.seconds;
    const target = targets?.[peer];
    const verdict = target ? `${target}×${ratio < target ? ", missed" : ""}` : "";
    return [...cells, `${figure(ratio)}×`, verdict];
  });
  const blank = left.map(() => "");
  return (rights.length > 0 ? rights : [blank])
    .map((right, index) => line(...(index === 0 ? left : blank), ...right))
    .join("\n");
}

/** How our time grows, for each case that ran on both the medium table and the tall one. */
export function growthTable(ours: ReadonlyMap<string, Measurement>): string {
  const lines = [...ours].flatMap(([name, tall]) => {
    const [subject, data] = name.split(", ");
    const medium = ours.get(`${subject}, ${data?.replace("tall", "medium")}`);
    if (!data?.endsWith("tall") || !medium) return [];
    const growth = tall.seconds / medium.seconds;
    const verdict = `at most ${MAX_GROWTH}×${growth > MAX_GROWTH ? ", missed" : ""}`;
    return line(subject, `${figure(growth)}×`, verdict, megabytes(tall.peakBytes));
  });
  const titles = ["ten times the rows", "time", "target", "peak memory, with 80 MB of data"];
  return lines.length > 0 ? [header(...titles), ...lines].join("\n") : "";
}
