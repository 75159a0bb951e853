// What an option or a saved value may be. A rule's message completes "must be …".
import { showList } from "@sepal/linalg";
import * as v from "valibot";
import type { Label } from "./labels.js";
import type { ClassWeight } from "./training-set.js";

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

export function label(): Rule<Label> {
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

export function listOf<Item>(item: Rule<Item>, minLength = 0): Rule<readonly Item[]> {
  return rule(
    `an array${minLength > 0 ? ` of ${minLength} or more` : ""}, each item ${expectation(item)}`,
    (items) =>
      Array.isArray(items) &&
      items.length >= minLength &&
      Array.from(items).every((x) => v.is(item, x)),
  );
}

/** Saved items, one for each of something. */
export function listOfLength<Item>(item: Rule<Item>, length: number): Rule<readonly Item[]> {
  return rule(
    `an array of ${length}, each item ${expectation(item)}`,
    (items) => v.is(listOf(item), items) && items.length === length,
  );
}

export function classWeight(): Rule<ClassWeight | null> {
  const isByLabel = (value: unknown): boolean =>
    Object.prototype.toString.call(value) === "[object Object]" &&
    Object.values(value as object).every((weight) => Number.isFinite(weight) && weight >= 0);
  return rule(
    "'balanced', an object that gives labels weights of at least 0, or null",
    (value) => value === null || value === "balanced" || isByLabel(value),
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
    [Name in keyof Value]-?: Rule<Value[Name]>;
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
