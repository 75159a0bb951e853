// What an option or a saved value may be. A rule's message completes "must be …".
import { showList } from "../text.js";

/** What is wrong with a value: the keys that lead to the faulty part, and what that must be. */
export interface Violation {
  readonly path: readonly unknown[];
  readonly expected: string;
}

export interface Rule<Value> {
  readonly expected: string;
  /** The first thing that is wrong with a value, if anything is. */
  readonly check: (value: unknown) => Violation | undefined;
  /** Whether a field under this rule may be absent. */
  readonly isOptional?: boolean;
  /** Never set. It tells the compiler what passes. */
  readonly passing?: Value;
}

export function rule<Value>(expected: string, test: (value: Value) => boolean): Rule<Value> {
  return {
    expected,
    check: (value) => (test(value as Value) ? undefined : { path: [], expected }),
  };
}

export function integer(min: number, max = Number.POSITIVE_INFINITY): Rule<number> {
  const range = Number.isFinite(max) ? `from ${min} to ${max}` : `of at least ${min}`;
  return rule(`a whole number ${range}`, (n) => Number.isInteger(n) && n >= min && n <= max);
}

export function between(min: number, max: number): Rule<number> {
  return rule(`a number from ${min} to ${max}`, (n) => Number.isFinite(n) && n >= min && n <= max);
}

export function fraction(): Rule<number> {
  return rule("a number between 0 and 1", (n) => typeof n === "number" && n > 0 && n < 1);
}

export function finite(): Rule<number> {
  return rule<number>("a finite number", Number.isFinite);
}

export function positive(): Rule<number> {
  return rule("a number above 0", (n) => Number.isFinite(n) && n > 0);
}

export function nonNegative(): Rule<number> {
  return rule("a number of at least 0", (n) => Number.isFinite(n) && n >= 0);
}

export function size(minCount = 1): Rule<number> {
  return rule(
    `a fraction between 0 and 1, or a whole number of at least ${minCount}`,
    (n) => (Number.isFinite(n) && n > 0 && n < 1) || (Number.isInteger(n) && n >= minCount),
  );
}

export function seed(): Rule<number> {
  return integer(0, 2 ** 32 - 1);
}

export function flag(): Rule<boolean> {
  return rule("true or false", (value) => typeof value === "boolean");
}

export function text(): Rule<string> {
  return rule("a string", (value) => typeof value === "string");
}

export function label(): Rule<string | number | boolean> {
  return rule("a string, number or boolean", (value) =>
    ["string", "number", "boolean"].includes(typeof value),
  );
}

export function oneOf<const Choice>(...choices: Choice[]): Rule<Choice> {
  const expected = choices.length > 1 ? `one of ${showList(choices)}` : showList(choices);
  return rule(expected, (value) => choices.includes(value));
}

export function either<A, B>(a: Rule<A>, b: Rule<B>): Rule<A | B> {
  return rule(`${a.expected}, or ${b.expected}`, (value) => !a.check(value) || !b.check(value));
}

export function orNull<Value>(schema: Rule<Value>): Rule<Value | null> {
  return either(schema, oneOf(null));
}

/** A field that may be absent. */
export function optional<Value>(schema: Rule<Value>): Rule<Value | undefined> {
  return {
    expected: schema.expected,
    check: (value) => (value === undefined ? undefined : schema.check(value)),
    isOptional: true,
  };
}

export function listOf<Item>(item: Rule<Item>, minLength = 0): Rule<readonly Item[]> {
  return rule(
    `an array${minLength > 0 ? ` of ${minLength} or more` : ""}, each item ${item.expected}`,
    (items) =>
      Array.isArray(items) &&
      items.length >= minLength &&
      Array.from(items).every((x) => !item.check(x)),
  );
}

/** A rule for a whole, and then for the part at each of its keys. */
function withParts<Value>(
  whole: Rule<unknown>,
  keysOf: (value: Value) => Iterable<PropertyKey>,
  checkPart: (value: Value, key: never) => Violation | undefined,
): Rule<Value> {
  const checkParts = (value: Value): Violation | undefined => {
    for (const key of keysOf(value)) {
      const fault = checkPart(value, key as never);
      if (fault) return { ...fault, path: [key, ...fault.path] };
    }
  };
  return {
    expected: whole.expected,
    check: (value) => whole.check(value) ?? checkParts(value as Value),
  };
}

/** One or more saved items that have parts of their own. A message names the item and the part. */
export function each<Item>(item: Rule<Item>, expected: string): Rule<readonly Item[]> {
  return withParts<readonly Item[]>(
    rule(expected, (items) => Array.isArray(items) && items.length > 0),
    (items) => items.keys(),
    (items, index) => item.check(items[index]),
  );
}

/** Saved items, one for each of something. */
export function listOfLength<Item>(item: Rule<Item>, length: number): Rule<readonly Item[]> {
  return rule(
    `an array of ${length}, each item ${item.expected}`,
    (items) => !listOf(item).check(items) && items.length === length,
  );
}

/** An object whose keys are the user's own, such as labels or column names. */
export function mapOf<Item>(item: Rule<Item>): Rule<Readonly<Record<string, Item>>> {
  return rule(
    `an object, each value ${item.expected}`,
    (value) =>
      Object.prototype.toString.call(value) === "[object Object]" &&
      Object.values(value).every((x) => !item.check(x)),
  );
}

/** Saved numbers that each pass `test`: by default, that are finite. */
export function floats(
  length?: number,
  test: (value: number) => boolean = Number.isFinite,
): Rule<Float64Array> {
  return rule(
    `${length ?? "an array of"} valid numbers`,
    (values) =>
      values instanceof Float64Array &&
      values.length === (length ?? values.length) &&
      values.every((value) => test(value)),
  );
}

/** Saved indices into something of size `count`. */
export function indices(count: number, length?: number): Rule<Int32Array> {
  return rule(
    `${length ?? "an array of"} indices below ${count}`,
    (values) =>
      values instanceof Int32Array &&
      values.length === (length ?? values.length) &&
      values.every((index) => index >= 0 && index < count),
  );
}

/** An object with just these fields. */
export function fields<Value extends object>(
  rules: {
    [Name in keyof Required<Value>]: Rule<Value[Name]>;
  },
): Rule<Value> {
  const expected = "an object with the documented fields";
  return withParts<Value>(
    rule(expected, (value) => typeof value === "object" && value !== null),
    (value) => new Set([...Object.keys(rules), ...Object.keys(value)]),
    (value, name: keyof Value) =>
      Object.hasOwn(rules, name) && (name in value || rules[name].isOptional)
        ? rules[name].check(value[name])
        : { path: [], expected },
  );
}

/** A further test, which sees only values that have passed the first rule. */
export function refined<Value>(
  first: Rule<Value>,
  expected: string,
  test: (value: Value) => boolean,
): Rule<Value> {
  const second = rule(expected, test);
  return { ...first, check: (value) => first.check(value) ?? second.check(value) };
}

/** The first thing that is wrong with a value. */
export function violation(schema: Rule<unknown>, value: unknown): Violation | undefined {
  return schema.check(value);
}
