// An invented table with every kind of column.
import { Random } from "@sepal/linalg";
import { times } from "./sample.js";

const PLANS = ["basic", "plus", "premium"];
const COMMENTS = [
  "very slow and poor service",
  "happy with the price",
  "no view at all",
  "slow to answer my calls",
];

export function customers(
  count: number,
  seed = 0,
): { rows: Record<string, unknown>[]; left: string[]; spend: number[] } {
  const random = new Random(seed);
  const below = (bound: number): number => random.uint32() % bound;
  const rows = times(count, (row) => ({
    id: `c${seed}-${row}`,
    plan: PLANS[below(3)],
    town: `town ${below(45)}`,
    member: below(2) === 1,
    age: below(8) ? 18 + below(60) : null,
    calls: below(10),
    joined: new Date(Date.UTC(2022, 0, below(700), below(24))),
    comment: `${COMMENTS[below(4)]}, ${COMMENTS[below(4)]} (${below(1000)})`,
  }));
  const risks = rows.map(
    ({ plan, calls, comment }) =>
      calls + (plan === "basic" ? 4 : 0) + (comment.includes("poor") ? 3 : 0) + below(4),
  );
  return {
    rows,
    left: risks.map((risk) => (risk > 8 ? "yes" : "no")),
    spend: risks.map((risk) => 10 * risk),
  };
}
