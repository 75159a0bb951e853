import { SepalError } from "../error.js";
import { show } from "../text.js";
import { type Rule, violation } from "./rules.js";

/** For each option, its rule and its default. An option with no default must be given. */
export type OptionRules<Options> = {
  readonly [Name in keyof Required<Options>]: readonly [
    rule: Rule<Required<Options>[Name]>,
    byDefault?: Required<Options>[Name],
  ];
};

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype
  );
}

/** A copy, so that a caller who changes their array afterwards does not change the spec. */
function frozenCopy(value: unknown): unknown {
  if (Array.isArray(value)) return Object.freeze(value.map(frozenCopy));
  if (!isPlainObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, frozenCopy(item)]);
  return Object.freeze(Object.fromEntries(entries));
}

/** Refuses what is not an object, and names outside `known`. `owner` is what messages name. */
export function checkOptionNames(owner: string, given: unknown, known: readonly string[]): void {
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    throw new SepalError(
      "invalid-option",
      `${owner} takes an object of options, not ${show(given)}.`,
    );
  }
  for (const name of Object.keys(given)) {
    if (known.includes(name)) continue;
    const remedy = known.length > 0 ? `Its options are ${known.join(", ")}.` : "It takes none.";
    throw new SepalError("invalid-option", `${owner} has no option ${show(name)}. ${remedy}`, {
      option: name,
    });
  }
}

function checkOption(owner: string, option: string, rule: Rule<unknown>, value: unknown): void {
  const expected = violation(rule, value)?.expected;
  if (expected === undefined) return;
  throw new SepalError(
    "invalid-option",
    `${owner}: ${option} must be ${expected}, not ${show(value)}.`,
    { option, value },
  );
}

/** Checks options whose defaults depend on the data, and so cannot be filled in. */
export function checkOptions<Options extends object>(
  owner: string,
  rules: { readonly [Name in keyof Required<Options>]: Rule<unknown> },
  given: Options,
): void {
  checkOptionNames(owner, given, Object.keys(rules));
  for (const [name, value] of Object.entries(given)) {
    if (value !== undefined) checkOption(owner, name, rules[name as keyof Options], value);
  }
}

/** Checks options and fills in the defaults. */
export function resolveOptions<Options>(
  owner: string,
  rules: OptionRules<Options>,
  given: Options | undefined,
): Required<Options> {
  const names = Object.keys(rules) as (keyof Options & string)[];
  checkOptionNames(owner, given ?? {}, names);
  const resolved = {} as Record<keyof Options, unknown>;
  for (const name of names) {
    const [rule, byDefault] = rules[name];
    const value = given?.[name] === undefined ? byDefault : given[name];
    checkOption(owner, name, rule, value);
    resolved[name] = frozenCopy(value);
  }
  return Object.freeze(resolved) as Required<Options>;
}

/** The count that a size stands for: below 1 it is a fraction of `total`. */
export function countOf(size: number, total: number, round: (count: number) => number): number {
  return size < 1 ? Math.max(1, round(size * total)) : size;
}
