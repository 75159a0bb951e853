// Measurements as the tables of docs/performance.md, and then against their targets.
import type { Case, Section, Target } from "./cases.js";
import { figure, geometricMean, size, table, time } from "./markdown.js";
import type { Measurement } from "./work.js";

/** A contender with no measurement failed. */
export interface Result extends Case {
  readonly ours?: Measurement;
  readonly theirs: Readonly<Record<string, Measurement | undefined>>;
}

export interface SectionResult extends Section {
  readonly cases: readonly Result[];
}

type Row = Record<string, string>;

/** The most that a fit may slow down with ten times the rows. */
const MAX_GROWTH = 15;
const TITLES = [
  ...["case", "first call", "warm", "peer", "ratio, first call", "ratio, warm"],
  ...["score", "its score", "size", "bundled", "its size", "peak memory"],
];
const FIGURES = { first: "first call", second: "second call", warm: "warm", bytes: "size" };
const OVERALL = {
  mean: { name: "geometric mean", over: geometricMean },
  worst: { name: "worst", over: (ratios: number[]): number => Math.min(...ratios) },
};

/** The peer's figure over ours, or NaN if either is missing. */
function ratioOf({ ours, theirs }: Result, of: Target["of"], peer: string): number {
  return (theirs[peer]?.[of] ?? Number.NaN) / (ours?.[of] ?? Number.NaN);
}

function times(ratio: number): string {
  return Number.isNaN(ratio) ? "failed" : `${figure(ratio)}×`;
}

function scoreOf({ data, work }: Case, measurement: Measurement | undefined): string {
  const value = measurement?.score;
  if (typeof value !== "number") return "";
  const table = work.type === "table" ? work : work.type === "import" ? work.table : undefined;
  const isNumeric = table?.isNumeric ?? data.startsWith("numeric");
  return isNumeric ? `RMSE ${figure(value, 4)}` : `${(100 * value).toFixed(1)}%`;
}

/** A row for each peer. Ours is filled in on the first. */
function caseRows(result: Result): Row[] {
  const { name, ours, peers, theirs } = result;
  const [beside, ...others] = peers.map((peer) => ({
    peer,
    "ratio, first call": times(ratioOf(result, "first", peer)),
    "ratio, warm": times(ratioOf(result, "warm", peer)),
    "its score": scoreOf(result, theirs[peer]),
    "its size": size(theirs[peer]?.bytes),
  }));
  const own = {
    case: name,
    "first call": ours ? time(ours.first) : "failed",
    warm: time(ours?.warm),
    score: scoreOf(result, ours),
    size: size(ours?.bytes),
    bundled: size(ours?.bundledBytes),
    "peak memory": ours?.peakBytes ? `${Math.round(ours.peakBytes / 1e6)} MB` : "",
  };
  return [{ ...own, ...beside }, ...others];
}

export function sectionTable({ title, cases, overall }: SectionResult): string {
  const [peer] = cases[0].peers;
  const summaries = Object.values(overall ? OVERALL : {}).map(({ name, over }) => {
    const [first, warm] = (["first", "warm"] as const).map((of) =>
      times(over(cases.map((result) => ratioOf(result, of, peer)))),
    );
    return { case: `**${name}**`, peer, "ratio, first call": first, "ratio, warm": warm };
  });
  return table(title, TITLES, [...cases.flatMap(caseRows), ...summaries]);
}

/** Each case that ran on both the medium table and the tall one, with how our time grew. */
function growths(results: readonly Result[]): { name: string; growth: number }[] {
  return results.flatMap(({ name, data, ours }) => {
    const medium = results.find((other) => other.name === name.replace(/tall$/, "medium"))?.ours;
    if (!data.endsWith("tall") || !medium || !ours) return [];
    return { name: name.split(", ")[0], growth: ours.warm / medium.warm };
  });
}

export function growthTable(results: readonly Result[]): string {
  const rows = growths(results).map(({ name, growth }) => ({ case: name, time: times(growth) }));
  return table("Ten times the rows", ["case", "time"], rows);
}

function targetRow(name: string, { of, bound, peer }: Target, value: number, show = times): Row {
  return {
    case: name,
    figure: peer ? `${FIGURES[of]}, against ${peer}` : FIGURES[of],
    measured: Number.isNaN(value) ? "failed" : show(value),
    target: `${peer ? "at least" : "at most"} ${show(bound)}`,
    met: (peer ? value >= bound : value <= bound) ? "yes" : "**no**",
  };
}

function targetRows({ title, cases, overall }: SectionResult): Row[] {
  const ofCases = cases.flatMap((result) =>
    (result.targets ?? []).map((target) => {
      const { of, peer } = target;
      if (peer) return targetRow(result.name, target, ratioOf(result, of, peer));
      const value = result.ours?.[of] ?? Number.NaN;
      return targetRow(result.name, target, value, of === "bytes" ? size : time);
    }),
  );
  const ofAll = (["mean", "worst"] as const).flatMap((key) =>
    (overall?.[key] ?? []).map((target) => {
      const ratios = cases.map((result) => ratioOf(result, target.of, target.peer as string));
      return targetRow(`${title}, ${OVERALL[key].name}`, target, OVERALL[key].over(ratios));
    }),
  );
  const ofGrowth = growths(cases).map(({ name, growth }) =>
    targetRow(`${name}, ten times the rows`, { of: "warm", bound: MAX_GROWTH }, growth),
  );
  return [...ofAll, ...ofCases, ...ofGrowth];
}

export function targetTable(sections: readonly SectionResult[]): string {
  const titles = ["case", "figure", "measured", "target", "met"];
  return table("Targets", titles, sections.flatMap(targetRows));
}
