// What the tests of every package share.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";

fc.configureGlobal({ seed: 1, numRuns: 100 });

export { fc };

const NON_FINITE = new Map<unknown, number>([
  ["NaN", Number.NaN],
  ["Infinity", Number.POSITIVE_INFINITY],
  ["-Infinity", Number.NEGATIVE_INFINITY],
]);

// biome-ignore lint/suspicious/noExplicitAny: a fixture's shape is whatever its script wrote
export type Json = any;

/** `fixtures/<name>.json` beside the calling test, with NaN and the infinities restored. */
export function fixture(testUrl: string, name: string): Json {
  const text = readFileSync(new URL(`fixtures/${name}.json`, testUrl), "utf8");
  return JSON.parse(text, (_, value) => NON_FINITE.get(value) ?? value);
}

/** One of the reference results in `testing/reference`. */
export function reference(name: "iris" | "enron" | "edge-cases"): Json {
  return JSON.parse(readFileSync(new URL(`reference/${name}.json`, import.meta.url), "utf8"));
}

/** A test named after a case of `edge-cases.json`, which it receives. */
export function edgeCase(id: string, check: (edge: Json) => void | Promise<void>): void {
  const edge = reference("edge-cases").find((candidate: Json) => candidate.id === id);
  test(`${id}: ${edge.what}`, () => check(edge));
}

/** A test that needs third-party files, and is skipped where `SEPAL_DATA` is not set. */
export function dataTest(
  title: string,
  check: (pathOf: (file: string) => string) => void | Promise<void>,
): void {
  const folder = process.env.SEPAL_DATA ?? "";
  test.skipIf(!folder)(`${title} (needs SEPAL_DATA)`, () => check((file) => join(folder, file)));
}

/**
 * Compares numbers, nested arrays or matrices cell by cell. The tolerance is absolute up to 1 and
 * relative above it. An expected `null` is NaN.
 */
export function expectClose(actual: Json, expected: Json, tolerance = 1e-9, at = "value"): void {
  const [got, want] = [actual, expected].map((value) => value?.toArray?.() ?? value);
  if (typeof want === "object" && want !== null) {
    if (got?.length !== want.length) expect(got?.length, `length of ${at}`).toBe(want.length);
    for (let i = 0; i < want.length; i++) expectClose(got[i], want[i], tolerance, `${at}[${i}]`);
    return;
  }
  const target = Number(want ?? Number.NaN);
  const close =
    typeof got === "number" &&
    Number.isFinite(target) &&
    Math.abs(got - target) <= tolerance * Math.max(1, Math.abs(target));
  if (!close) expect(got, `${at}, within ${tolerance}`).toBe(target);
}
