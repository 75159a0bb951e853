// Columns and missing values that give the label away. A rule must be both near perfect and beyond chance.
import { show, showList } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { gather, rowsByCode } from "@sepal/models/internal";
import type { Levels } from "../stats/levels.js";
import { sum } from "../stats/summary.js";
import type { Finding } from "./finding.js";
import type { RankedColumn } from "./ranked-column.js";
import { combine } from "./rows.js";

/** A giveaway makes at most this share of the mistakes that guessing without it would. */
const MAX_MISTAKE_SHARE = 0.03;
/** The chance of a false alarm that is allowed over all the columns of a table. */
const FALSE_ALARM_RATE = 0.01;

/** The rows that have a label, and their classes. */
export interface Target {
  readonly name: string;
  readonly classes: readonly Label[];
  readonly rows: Int32Array;
  readonly labels: Int32Array;
  readonly counts: readonly number[];
}

/** The nats that it takes to state the class of every row, given how many each class has. */
function information(counts: readonly number[]): number {
  const total = sum(counts);
  return sum(counts.map((count) => count && count * Math.log(total / count)));
}

/** For each rank: its rows, its most common class, and the rows of that class. */
function majorities(
  { ranks, count }: Levels,
  members: readonly Int32Array[],
): { sizes: Int32Array; winners: Int32Array; votes: Int32Array } {
  const [sizes, winners, votes, running] = [0, 1, 2, 3].map(() => new Int32Array(count + 1));
  members.forEach((rows, code) => {
    for (let i = 0; i < rows.length; i++) {
      const rank = ranks[rows[i]];
      sizes[rank]++;
      if (++running[rank] <= votes[rank]) continue;
      votes[rank] = running[rank];
      winners[rank] = code;
    }
    for (let i = 0; i < rows.length; i++) running[ranks[rows[i]]] = 0;
  });
  return { sizes, winners, votes };
}

/**
 * Tests whether the label can be looked up from a value or, for ordered values, from a few ranges.
 * Beyond chance means that the rule and its mistakes are shorter to state than the labels are.
 */
function giveawayTest(
  target: Target,
  margin: number,
): (levels: Levels, ordered: boolean) => boolean {
  const { rows, labels, counts } = target;
  const members = rowsByCode(labels, counts.length).map((places) => gather(rows, places));
  const allowed = MAX_MISTAKE_SHARE * (rows.length - Math.max(...counts));
  const budget = information(counts) - margin;
  const [perRow, perClass] = [Math.log(rows.length), Math.log(counts.length)];
  const passes = (mistakes: number, ruleCost: number): boolean =>
    mistakes <= allowed && mistakes * perRow + ruleCost < budget;

  return (levels, ordered) => {
    const { sizes, winners, votes } = majorities(levels, members);
    let outvoted = 0;
    let used = 0;
    let lone = 0;
    let changes = 0;
    for (let rank = 0, previous = -1; rank < sizes.length; rank++) {
      if (sizes[rank] === 0) continue;
      outvoted += sizes[rank] - votes[rank];
      used++;
      lone += Number(sizes[rank] === 1);
      changes += Number(previous >= 0 && winners[rank] !== previous);
      previous = winners[rank];
    }
    const cuts = counts.length - 1;
    // A stray row among those of another class makes two changes.
    const strays = Math.max(0, changes - cuts) / 2;
    return (
      passes(outvoted + lone, used * perClass) ||
      (ordered && passes(outvoted + strays, cuts * perRow))
    );
  };
}

/** Whether nearly all rows that lack a value here, or nearly all that have one, are of one class. */
function findTellingAbsence(
  { name, ranks }: RankedColumn,
  target: Target,
  margin: number,
): Finding[] {
  const { rows, labels, counts, classes } = target;
  const lacking = counts.map(() => 0);
  for (let i = 0; i < rows.length; i++) lacking[labels[i]] += Number(ranks[rows[i]] === 0);
  const having = counts.map((count, code) => count - lacking[code]);
  if (information(counts) - information(lacking) - information(having) <= margin) return [];
  for (const side of [lacking, having]) {
    const size = sum(side);
    const code = side.indexOf(Math.max(...side));
    const expectedOthers = size * (1 - counts[code] / rows.length);
    if (size - side[code] > MAX_MISTAKE_SHARE * expectedOthers) continue;
    const share = side[code] === size ? `all ${size}` : `${side[code]} of the ${size}`;
    const message = `Missing values in ${show(name)} give the label away: ${share} rows that ${side === lacking ? "lack" : "have"} it are of class ${show(classes[code])}. Check whether it was recorded after the label was known.`;
    return [{ kind: "leaking-gaps", rows: [], columns: [name], message }];
  }
  return [];
}

function* missingFlags(columns: readonly RankedColumn[]): Generator<Levels> {
  for (const { ranks } of columns) yield { ranks: ranks.map(Math.sign), count: 1 };
}

export function leakingColumn({ name }: RankedColumn, target: { readonly name: string }): Finding {
  const message = `Column ${show(name)} alone gives ${show(target.name)} for all or nearly all rows. Leave it out if it would not be known when predicting.`;
  return { kind: "leaking-column", rows: [], columns: [name], message };
}

export function findLeaks(features: readonly RankedColumn[], target: Target): Finding[] {
  if (target.classes.length < 2) return [];
  const marginFor = (tests: number): number => Math.log(tests / FALSE_ALARM_RATE);
  const givesAway = giveawayTest(target, marginFor(features.length));
  const leaking = new Set(features.filter((column) => givesAway(column, column.kind !== "string")));
  const findings = [...leaking].map((column) => leakingColumn(column, target));

  const incomplete = features.filter(
    (column) => column.present < column.ranks.length && !leaking.has(column),
  );
  const telling = incomplete.flatMap((column) =>
    findTellingAbsence(column, target, marginFor(incomplete.length)),
  );
  if (telling.length > 0 || incomplete.length < 2) return [...findings, ...telling];
  if (givesAway(combine(missingFlags(incomplete), incomplete[0].ranks.length), false)) {
    const columns = incomplete.map(({ name }) => name);
    const message = `The pattern of missing values in ${showList(columns)} gives the label away. Check whether the classes were recorded in different ways.`;
    findings.push({ kind: "leaking-gaps", rows: [], columns, message });
  }
  return findings;
}
