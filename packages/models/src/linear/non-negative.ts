// Least squares with no coefficient below 0, by an active set (Lawson and Hanson, Solving Least
// Squares Problems, chapter 23). Many columns enter and leave at once, since each solve is dear.
import { combine, dot, Matrix } from "@sepal/linalg";
import { takeColumns } from "../data/features.js";
import { gather, range } from "../data/rows.js";
import type { Routine } from "../runtime/job.js";
import { CentredTable } from "./centred-table.js";
import { leastSquares } from "./least-squares.js";
import type { RegressionTable } from "./regression-table.js";

/** How often a step is halved before it stops at the first coefficient to reach 0. */
const HALVINGS = 8;

interface Point {
  readonly coefficients: Float64Array;
  readonly residuals: Matrix;
  readonly loss: number;
}

function* pointAt(
  table: RegressionTable,
  penalty: number,
  coefficients: Float64Array,
): Routine<Point> {
  const residuals = yield* table.products.combine(
    new Matrix(1, coefficients.length, coefficients),
    false,
  );
  combine(residuals.data, table.targets, -1, residuals.data);
  const loss = dot(residuals.data, residuals.data) + penalty * dot(coefficients, coefficients);
  return { coefficients, residuals, loss };
}

/** The best coefficients of any sign for the columns `free`, with 0 for the others. */
function* solveFor(
  table: RegressionTable,
  penalty: number,
  free: Int32Array,
): Routine<Float64Array> {
  const all = new Float64Array(table.features.cols);
  if (free.length === 0) return all;
  const features = takeColumns(table.features, free);
  const [centres, means] = [gather(table.centres, free), gather(table.means, free)];
  const products = new CentredTable(features, centres, table.weights?.map(Math.sqrt));
  const solved = yield* leastSquares(
    { ...table, features, centres, means, products, normal: undefined },
    penalty,
  );
  for (const [at, col] of free.entries()) all[col] = solved[at];
  return all;
}

/** Moves towards `goal` as far as lowers the loss, with coefficients that cross 0 held there. */
function* stepTowards(
  table: RegressionTable,
  penalty: number,
  from: Point,
  goal: Float64Array,
): Routine<Point> {
  const start = from.coefficients;
  const crossings = start.map((value, col) => (goal[col] < 0 ? value / (value - goal[col]) : 2));
  const first = crossings.reduce((a, b) => Math.min(a, b));
  for (let halvings = 0; ; halvings++) {
    const share = halvings < HALVINGS ? Math.max(first, 2 ** -halvings) : first;
    const moved = start.map((value, col) =>
      crossings[col] <= share ? 0 : Math.max(0, value + share * (goal[col] - value)),
    );
    const point = yield* pointAt(table, penalty, moved);
    if (share === first || point.loss < from.loss) return point;
  }
}

/** The w of no negative value that minimises |y - X w|² + penalty |w|². */
export function* nonNegativeLeastSquares(
  table: RegressionTable,
  penalty: number,
): Routine<Float64Array> {
  const { cols } = table.features;
  let best = yield* pointAt(table, penalty, new Float64Array(cols));
  for (;;) {
    const pulls = (yield* table.products.combine(best.residuals, true)).data;
    let point = best;
    let free = range(0, cols).filter((col) => best.coefficients[col] > 0 || pulls[col] > 0);
    let goal = yield* solveFor(table, penalty, free);
    while (goal.some((value) => value < 0)) {
      point = yield* stepTowards(table, penalty, point, goal);
      free = free.filter((col) => point.coefficients[col] > 0 || goal[col] >= 0);
      goal = yield* solveFor(table, penalty, free);
    }
    point = yield* pointAt(table, penalty, goal);
    if (!(point.loss < best.loss)) return best.coefficients;
    best = point;
  }
}
