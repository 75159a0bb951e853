// Whether scores could order the rows as well by chance.
import { rocAuc } from "@sepal/eval";
import { Random } from "@sepal/linalg";
import type { Control } from "../figures.js";
import type { Context } from "../input/input.js";

const SHUFFLES = 99;
const MOST_ROWS = 4000;
/** With fewer groups of a class, one row of each would show nothing. */
const MIN_GROUPS = 10;

/** Shuffles the labels against the scores, which were made without them. */
export function shuffledControl({ input, tested, seed }: Context): Control {
  const { labels, groups, about } = input;
  const random = new Random(seed);
  const byClass = (places: readonly number[]): number[][] =>
    [true, false]
      .map((side) => places.filter((at) => (labels[tested.rows[at]] === about.positive) === side))
      .sort((a, b) => a.length - b.length);
  const all = random.shuffle([...tested.rows.keys()]);
  // The labels of one row of each group can be shuffled freely.
  const apart = byClass([
    ...new Map(all.map((at) => [groups?.[tested.rows[at]] ?? at, at])).values(),
  ]);
  const [rare, common] = apart[0].length >= MIN_GROUPS ? apart : byClass(all);
  // ROC AUC is blind to the classes' shares, so a sample takes them as evenly as it can.
  const places = [...rare.slice(0, MOST_ROWS / 2), ...common].slice(0, MOST_ROWS);
  const truth = places.map((at) => labels[tested.rows[at]] === about.positive);
  const scores = places.map((at) => tested.scores[at]);
  const metric = rocAuc({ positive: true });
  const real = metric(truth, scores);
  const shuffled = Array.from({ length: SHUFFLES }, () =>
    metric(random.shuffle([...truth]), scores),
  );
  const pValue = (1 + shuffled.filter((score) => !(score < real)).length) / (1 + SHUFFLES);
  return { rows: places.length, splits: 0, real, shuffled, pValue };
}
