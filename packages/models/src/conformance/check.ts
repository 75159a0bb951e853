import assert from "node:assert/strict";
import { Random } from "@sepal/linalg";
import type { AnyFactory } from "../contract/fitted.js";
import type { Executor } from "../runtime/drivers.js";

/** One promise of the contract. `run` throws, or rejects, if the estimator breaks it. */
export interface Check {
  readonly name: string;
  run(): void | Promise<void>;
}

export interface ConformanceOptions {
  /**
   * Your own estimators that the spec uses, as `loadModel` takes them.
   * @default []
   */
  readonly estimators?: readonly AnyFactory[];
  /**
   * A started pool that knows them.
   * @default none: that check is left out
   */
  readonly pool?: Executor;
  /**
   * False for a baseline, which learns nothing from the columns.
   * @default true
   */
  readonly learns?: boolean;
}

/** The checks by name. One that is false does not apply. */
export function toChecks(checks: Record<string, Check["run"] | false | undefined>): Check[] {
  return Object.entries(checks).flatMap(([name, run]) => (run ? [{ name, run }] : []));
}

/** Four columns in three clusters, whose numbers take turns as `y`. They serve as classes or values. */
export function sample(rows: number, seed = 0, spread = 1): { X: number[][]; y: number[] } {
  const random = new Random(seed);
  const y = Array.from({ length: rows }, (_, row) => row % 3);
  const X = y.map((cluster) =>
    [0, 1, 2, 0].map((peak) => random.normal(peak === cluster ? 3 : 0, spread)),
  );
  return { X, y };
}

export function asRecords(rows: readonly number[][]): object[] {
  return rows.map(([a, b, c, d]) => ({ a, b, c, d }));
}

export function sumOf(values: ArrayLike<number>): number {
  return Array.from(values).reduce((sum, value) => sum + value, 0);
}

export function assertClose(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  tolerance = 1e-9,
): void {
  assert.equal(actual.length, expected.length);
  for (let at = 0; at < actual.length; at++) {
    const isClose =
      Math.abs(actual[at] - expected[at]) <= tolerance * Math.max(1, Math.abs(expected[at]));
    assert.ok(isClose, `Value ${at} is ${actual[at]}, not ${expected[at]}.`);
  }
}
