import { Random } from "@sepal/linalg";
import { expect, test } from "vitest";
import { expectClose, fixture, type Json } from "../../../testing/index.js";

const { p, streams } = fixture(import.meta.url, "random");
const times = (count: number, draw: () => number): number[] => Array.from({ length: count }, draw);

test.each<Json>(streams)("seed $seed gives NumPy's draws from every method", (numpy) => {
  const random = new Random(numpy.seed);
  expect(times(330, () => random.uniform())).toEqual(numpy.unit);
  expect(times(5, () => random.uniform(-2, 5))).toEqual(numpy.uniform);
  expect(times(20, () => random.integer(-3, 100))).toEqual(numpy.integers);
  expect(times(5, () => random.integer(2 ** 32))).toEqual(numpy.wideIntegers);
  // Math.log may differ from C's in the last bit.
  expectClose(
    times(7, () => random.normal(1, 2)),
    numpy.normal,
    1e-15,
  );
  expect([...random.permutation(30)]).toEqual(numpy.permutation);
  expect([...random.choice(10, 8)]).toEqual(numpy.choice);
  expect([...random.choice(10, 6, { replace: false })]).toEqual(numpy.distinct);
  expect([...random.choice(6, 10, { p })]).toEqual(numpy.weighted);
  expect([...random.choice(6, 5, { p, replace: false })]).toEqual(numpy.weightedDistinct);
  expect(random.uniform()).toBe(numpy.last);
});

test("impossible draws are refused with their values", () => {
  expect(() => new Random(-1)).toThrow(/from 0 to 4294967295, not -1/);
  expect(() => new Random().integer(3, 3)).toThrow(/not 3 and 3/);
  expect(() => new Random().choice(3, 4, { replace: false })).toThrow(/4 indices from 3/);
  expect(() => new Random().choice(2, 1, { p: [0.5, 0.6] })).toThrow(/sum to 1/);
});
