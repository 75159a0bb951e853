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
}

const YEAR = 365 * DAY;
/** Dates move on, so only ones this many years, or training spans, later are taken for mistakes. */
const YEARS_AHEAD = 10;

function counted(count: number, rows: number): Share {
  return { share: count / rows || 0, rows };
}

function dayOf(time: number): string {
  return new Date(time).toISOString().split("T")[0];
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

function spreadChecks(
  { kind }: ColumnProfile,
  { zeros, cuts, shares }: Spread,
  rows: number,
  { sorted, nonZero }: Observed,
): Check[] {
  const isText = kind === "string";
  const zeroCheck: Check = {
    kind: "shift",
    before: { share: zeros, rows },
    after: counted(sorted.length - nonZero.length, sorted.length),
    value: 0,
    phrase: `of its values are ${kind === "boolean" ? "false" : 0}`,
  };
  const values = zeros > 0 || nonZero.length < sorted.length ? "values other than 0" : "values";
  const cutChecks = cuts.map(
    (cut, at): Check => ({
      kind: isText ? "length" : "shift",
      before: { share: 1 - shares[at], rows: rows * (1 - zeros) },
      after: counted(nonZero.length - countUpTo(nonZero, cut), nonZero.length),
      value: cut,
      phrase: isText
        ? `of its texts have over ${cut} characters`
        : `of its ${values} are above ${cut}`,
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
      ...(spread ? spreadChecks(profile, spread, rows, observed) : []),
      ...mixChecks,
    ],
  ];
}
