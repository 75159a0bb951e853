// What a model's metadata may hold. Loading checks it all, so that its readers need not.
import type { Notation } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type {
  ColumnProfile,
  Estimate,
  Metadata,
  Profile,
  Spread,
  TargetColumn,
} from "../contract/metadata.js";
import type { InputColumn } from "../data/schema.js";

/** The greatest distance from 1970, in milliseconds, that a `Date` can have. */
const LAST_TIME = 8.64e15;

export function columnRules(): { [Name in keyof InputColumn]: Rule<InputColumn[Name]> } {
  return { name: rules.text(), kind: rules.oneOf("number", "boolean", "date", "string") };
}

export function notationRule(): Rule<Notation> {
  const flag = rules.optional(rules.flag());
  const texts = rules.optional(rules.listOf(rules.text()));
  return rules.fields<Notation>({
    decimal: rules.optional(rules.oneOf(".", ",")),
    presumed: flag,
    dateOrder: rules.optional(rules.oneOf("dmy", "mdy")),
    unit: rules.optional(rules.text()),
    largestFraction: rules.optional(rules.positive()),
    missing: texts,
    usualMissing: flag,
    optional: flag,
  });
}

export function estimateRule(): Rule<Estimate> {
  // A metric may be undefined on the rows that it had.
  const score = rules.rule<number>("a number", (value) => typeof value === "number");
  return rules.fields<Estimate>({
    metric: rules.text(),
    positive: rules.optional(rules.label()),
    cost: rules.optional(
      rules.fields({ miss: rules.nonNegative(), falseAlarm: rules.nonNegative() }),
    ),
    score,
    low: score,
    high: score,
    baseline: score,
    beatsBaseline: rules.flag(),
    rows: rules.integer(1),
  });
}

function neverFalls(values: readonly number[]): boolean {
  return values.every((value, at) => at === 0 || value >= values[at - 1]);
}

function suitsKind({ kind, typical, low, high, categories, words }: ColumnProfile): boolean {
  if (kind === "string") return typeof typical !== "number" && (low ?? high) === undefined;
  if (typeof typical === "string" || categories || words) return false;
  if (low === undefined || high === undefined) return low === high;
  const limit = kind === "date" ? LAST_TIME : Number.MAX_VALUE;
  return neverFalls([-limit, low, typical ?? low, high, limit]);
}

function columnProfileRule(): Rule<ColumnProfile> {
  const share = rules.between(0, 1);
  const spread = rules.refined(
    rules.fields<Spread>({
      zeros: share,
      cuts: rules.listOf(rules.finite()),
      shares: rules.listOf(share),
    }),
    "rising cuts, with a share for each",
    ({ cuts, shares }) => cuts.length === shares.length && neverFalls(cuts) && neverFalls(shares),
  );
  const column = rules.fields<ColumnProfile>({
    ...columnRules(),
    missing: share,
    importance: share,
    typical: rules.optional(rules.either(rules.finite(), rules.text())),
    low: rules.optional(rules.finite()),
    high: rules.optional(rules.finite()),
    spread: rules.optional(spread),
    categories: rules.optional(rules.listOf(rules.fields({ text: rules.text(), share }))),
    unlisted: rules.optional(share),
    words: rules.optional(rules.listOf(rules.text())),
    unknown: rules.optional(share),
  });
  return rules.refined(column, "a profile that suits the column's kind", suitsKind);
}

function profileRule(own: readonly InputColumn[]): Rule<Profile> {
  const profile = rules.fields<Profile>({
    rows: rules.integer(1, 2 ** 31),
    groups: rules.optional(rules.integer(1)),
    columns: rules.listOf(columnProfileRule()),
  });
  return rules.refined(profile, "of the model's own rows and columns", (given) => {
    const kinds = new Map(own.map(({ name, kind }) => [name, kind]));
    return (
      (given.groups ?? 1) <= given.rows &&
      given.columns.every(({ name, kind }) => kinds.get(name) === kind && kinds.delete(name))
    );
  });
}

/** `columns` are the model's. */
export function metadataRule(columns: readonly InputColumn[]): Rule<Metadata> {
  return rules.fields<Metadata>({
    target: rules.optional(
      rules.fields<TargetColumn>({ ...columnRules(), notation: rules.optional(notationRule()) }),
    ),
    rowSketch: rules.optional(rules.indices(2 ** 31)),
    profile: rules.optional(profileRule(columns)),
    estimate: rules.optional(estimateRule()),
  });
}
