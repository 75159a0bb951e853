// The shares by which a column's new values are compared with its profile.
import { show } from "@sepal/linalg";
import type { ColumnProfile } from "@sepal/models";
import { countUpTo, countWhile, DAY, type Spread } from "./numbers.js";
import type { Observed } from "./sample.js";
import type { Share } from "./shares.js";
import { countWithout, thinned } from "./texts.js";

/** A column as it was in training. */
export interface Reference {
  readonly profile: ColumnProfile;
  /** Its place among the model's columns. */
  readonly col: number;
  readonly rows: number;
  /** All the categories that the model knows, if it lists them. */
  readonly known?: ReadonlySet<string>;
}

export interface Check {
  readonly kind: "missing" | "range" | "shift" | "new-categories" | "mix" | "length" | "words";
  readonly before: Share;
  readonly after: Share;
  /** The number or category that the shares are about. */
  readonly value?: number | string;
  /** Ends a sentence that starts with the share. */
  readonly phrase: string;
  /** Whether training's share is only known to have been no more than `before`. */
  readonly isBound?: boolean;
}

const YEAR = 365 * DAY;
/** Dates move on, so only ones this many years, or training spans, later are taken for mistakes. */
const YEARS_AHEAD = 10;
/** How many times the range's width a value may lie beyond it. */
const DISTANCES = [3, 10, 30, 100, 300, 1000, 10_000];
const FEW_VALUES = 10;

function counted(count: number, rows: number): Share {
  return { share: count / rows || 0, rows };
}

function dayOf(time: number): string {
  return new Date(time).toISOString().split("T")[0];
}

function nameOfNonZero({ zeros }: Spread, { sorted, nonZero }: Observed): string {
  return zeros > 0 || nonZero.length < sorted.length ? "values other than 0" : "values";
}

function rangeChecks(
  { kind, low, high }: ColumnProfile,
  rows: number,
  { sorted }: Observed,
): Check[] {
  if (low === undefined || high === undefined) return [];
  const isDate = kind === "date";
  const first = isDate ? low - Math.max(high - low, YEAR) : low;
  const last = isDate ? high + Math.max(high - low, YEARS_AHEAD * YEAR) : high;
  const check = (value: number, count: number, phrase: string): Check => ({
    kind: "range",
    before: { share: 0, rows },
    after: counted(count, sorted.length),
    value,
    phrase: `of its values are ${phrase} ${isDate ? dayOf(value) : value}`,
  });
  const below = countWhile(sorted, (value) => Math.fround(value) < Math.fround(first));
  return [
    check(low, below, isDate ? "long before" : "below"),
    check(high, sorted.length - countUpTo(sorted, last), isDate ? "long after" : "above"),
  ];
}

/**
 * A rank says too little of a few values, so their distance counts too. Even where a tail falls as
 * slowly as 1/x, a value k widths away is as rare as one outside the range of k times as many rows.
 */
function distanceChecks(
  { low, high, spread }: ColumnProfile,
  rows: number,
  observed: Observed,
): Check[] {
  const { nonZero } = observed;
  if (low === undefined || high === undefined || !spread?.cuts.length) return [];
  if (nonZero.length > FEW_VALUES) return [];
  const width = high - low || Math.abs(high);
  return DISTANCES.flatMap((widths) => {
    const check = (value: number, count: number, side: string): Check => ({
      kind: "range",
      before: { share: 0, rows: widths * rows * (1 - spread.zeros) },
      after: counted(count, nonZero.length),
      value,
      phrase: `of its ${nameOfNonZero(spread, observed)} are far ${side} ${value}`,
    });
    const below = countWhile(nonZero, (value) => value < low - widths * width);
    const above = nonZero.length - countUpTo(nonZero, high + widths * width);
    return [check(low, below, "below"), check(high, above, "above")];
  });
}

function spreadChecks(
  { kind }: ColumnProfile,
  spread: Spread,
  rows: number,
  observed: Observed,
): Check[] {
  const { zeros, cuts, shares } = spread;
  const { sorted, nonZero } = observed;
  const isText = kind === "string";
  const zeroCheck: Check = {
    kind: "shift",
    before: { share: zeros, rows },
    after: counted(sorted.length - nonZero.length, sorted.length),
    value: 0,
    phrase: `of its values are ${kind === "boolean" ? "false" : 0}`,
  };
  const cutChecks = cuts.map(
    (cut, at): Check => ({
      kind: isText ? "length" : "shift",
      before: { share: 1 - shares[at], rows: rows * (1 - zeros) },
      after: counted(nonZero.length - countUpTo(nonZero, cut), nonZero.length),
      value: cut,
      phrase: isText
        ? `of its texts have over ${cut} characters`
        : `of its ${nameOfNonZero(spread, observed)} are above ${cut}`,
    }),
  );
  return isText ? cutChecks : [zeroCheck, ...cutChecks];
}

function noveltyChecks({ profile, known }: Reference, rows: number, { texts }: Observed): Check[] {
  const { words, unknown } = profile;
  if (unknown === undefined) return [];
  const before = { share: unknown, rows };
  let check: Check | undefined;
  if (words) {
    const sample = thinned(texts);
    const after = counted(countWithout(words, sample), sample.length);
    check = { kind: "words", before, after, phrase: "of its texts have none of the usual words" };
  } else if (known) {
    const after = counted(texts.filter((text) => !known.has(text)).length, texts.length);
    const phrase = "of its values are categories that the model does not know";
    check = { kind: "new-categories", before, after, phrase };
  }
  // The expected share errs high, and fewer surprises do no harm.
  return check && check.after.share > unknown ? [check] : [];
}

/** A text that the profile does not list may have become common, as a default does. */
function unlistedChecks(
  { categories = [], unlisted }: ColumnProfile,
  rows: number,
  { counts, texts }: Observed,
): Check[] {
  const listed = new Set(categories.map(({ text }) => text));
  let [value, most] = ["", 0];
  for (const [text, count] of counts)
    if (count > most && !listed.has(text)) [value, most] = [text, count];
  // Some text had to be the commonest, so its first row is no evidence.
  const after = { share: most / texts.length, rows: texts.length * (1 - 1 / most) };
  if (unlisted === undefined || !(after.share > unlisted)) return [];
  const before = { share: unlisted, rows };
  const phrase = `of its values are ${show(value)}`;
  return [{ kind: "mix", before, after, value, phrase, isBound: true }];
}

/** The checks in sets. What an earlier set finds would explain what a later one does. */
export function checksFor(reference: Reference, observed: Observed): Check[][] {
  const { profile } = reference;
  const { missing, spread, categories = [] } = profile;
  const rows = reference.rows * (1 - missing);
  const missingCheck: Check = {
    kind: "missing",
    before: { share: missing, rows: reference.rows },
    after: counted(observed.rows - observed.sorted.length, observed.rows),
    phrase: "of the rows have no value in it",
  };
  const mixChecks = categories.map(
    ({ text, share }): Check => ({
      kind: "mix",
      before: { share, rows },
      after: counted(observed.counts.get(text) ?? 0, observed.texts.length),
      value: text,
      phrase: `of its values are ${show(text)}`,
    }),
  );
  return [
    [missingCheck],
    noveltyChecks(reference, rows, observed),
    [
      ...rangeChecks(profile, rows, observed),
      ...distanceChecks(profile, rows, observed),
      ...(spread ? spreadChecks(profile, spread, rows, observed) : []),
      ...mixChecks,
    ],
    unlistedChecks(profile, rows, observed),
  ];
}
