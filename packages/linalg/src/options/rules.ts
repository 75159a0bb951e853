// What an option or a saved value may be. A rule's message completes "must be …".
import * as v from "valibot";
import { showList } from "../text.js";

export type Rule<Value> = v.GenericSchema<unknown, Value>;

export function rule<Value>(expected: string, test: (value: Value) => boolean): Rule<Value> {
  return v.custom<Value>((value) => test(value as Value), expected);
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
  return v.boolean("true or false");
}

export function text(): Rule<string> {
  return v.string("a string");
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

function expectation(schema: Rule<unknown>): string {
  return String((schema as { message?: unknown }).message);
}

export function either<A, B>(a: Rule<A>, b: Rule<B>): Rule<A | B> {
  return rule(
    `${expectation(a)}, or ${expectation(b)}`,
    (value) => v.is(a, value) || v.is(b, value),
  );
}

export function orNull<Value>(schema: Rule<Value>): Rule<Value | null> {
  return either(schema, oneOf(null));
}

/** A field that may be absent. */
export function optional<Value>(schema: Rule<Value>): Rule<Value | undefined> {
  return v.optional(schema);
}

export function listOf<Item>(item: Rule<Item>, minLength = 0): Rule<readonly Item[]> {
  return rule(
    `an array${minLength > 0 ? ` of ${minLength} or more` : ""}, each item ${expectation(item)}`,
    (items) =>
      Array.isArray(items) &&
      items.length >= minLength &&
      Array.from(items).every((x) => v.is(item, x)),
  );
}

/** One or more saved items that have parts of their own. A message names the item and the part. */
export function each<Item>(item: Rule<Item>, expected: string): Rule<readonly Item[]> {
  return v.pipe(v.array(item, expected), v.minLength(1, expected));
}

/** Saved items, one for each of something. */
export function listOfLength<Item>(item: Rule<Item>, length: number): Rule<readonly Item[]> {
  return rule(
    `an array of ${length}, each item ${expectation(item)}`,
    (items) => v.is(listOf(item), items) && items.length === length,
  );
}

/** An object whose keys are the user's own, such as labels or column names. */
export function mapOf<Item>(item: Rule<Item>): Rule<Readonly<Record<string, Item>>> {
  return rule(
    `an object, each value ${expectation(item)}`,
    (value) =>
      Object.prototype.toString.call(value) === "[object Object]" &&
      Object.values(value).every((x) => v.is(item, x)),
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
  return v.strictObject(
    rules,
    "an object with the documented fields",
  ) as Rule<unknown> as Rule<Value>;
}

/** A further test, which sees only values that have passed the first rule. */
export function refined<Value>(
  first: Rule<Value>,
  expected: string,
  test: (value: Value) => boolean,
): Rule<Value> {
  return v.pipe(
    first,
    v.rawCheck(({ dataset, addIssue }) => {
      if (dataset.typed && !dataset.issues && !test(dataset.value)) addIssue({ message: expected });
    }),
  );
}

/** The first thing that is wrong with a value: the keys that lead to it, and what it must be. */
export function violation(
  schema: Rule<unknown>,
  value: unknown,
): { path: unknown[]; expected: string } | undefined {
  const [issue] = v.safeParse(schema, value, { abortEarly: true }).issues ?? [];
  return issue && { path: (issue.path ?? []).map(({ key }) => key), expected: issue.message };
}
