// When an estimate of the Hessian is worth making: once the iterations have cost about as much. So
// an easy problem makes few, a wide one perhaps none, and a small one is solved by Newton's method.

// Costs, in multiplications by the kernel. They are counted, not timed, so that fits repeat exactly.
const EXPONENTIAL_COST = 40;
const SCALAR_COST = 8;
const LBFGS_PRODUCTS = 50;
const ITERATION_OVERHEAD = 5000;
/** Some tens of microseconds, which are always affordable. */
const PETTY_COST = 500_000;
/** How many iterations' cost may be spent before the first, and with each that follows. */
const FIRST_BUDGET = 2;
const BUDGET_GROWTH = 0.5;
/** With only this many iterations left, an answer is worth any cost. */
const LAST_ITERATIONS = 25;
const URGENT_GAP = 2;

/** The first estimate is made from this many rows for each column. Each later one doubles them. */
const SAMPLE_ROWS_PER_COLUMN = 30;
/** The most numbers that an estimate may hold. */
const MAX_CELLS = 2 ** 22;

export interface HessianSample {
  /** How many rows to sample. */
  readonly rows: number;
  /** How many outputs share a block: all, which is exact, or 1, which ignores how they interact. */
  readonly group: number;
}

export class HessianSchedule {
  readonly #rows: number;
  readonly #width: number;
  readonly #outputs: number;
  readonly #iterationCost: number;
  #sampleRows: number;
  #budget: number;
  #estimates = 0;
  #lastIteration = 0;

  /** `width` is the number of parameters for each output. */
  constructor(rows: number, width: number, outputs: number) {
    this.#rows = rows;
    this.#width = width;
    this.#outputs = outputs;
    this.#sampleRows = SAMPLE_ROWS_PER_COLUMN * width;
    this.#iterationCost =
      this.#passCost(rows) + LBFGS_PRODUCTS * SCALAR_COST * width * outputs + ITERATION_OVERHEAD;
    this.#budget = FIRST_BUDGET * this.#iterationCost;
  }

  /** The estimate to make now, if any. Call it once in each iteration. */
  sampleFor(iteration: number, maxIter: number): HessianSample | undefined {
    const isUrgent = iteration >= Math.max(maxIter - LAST_ITERATIONS, 2 * LAST_ITERATIONS);
    const allowance = isUrgent ? Number.POSITIVE_INFINITY : Math.max(this.#budget, PETTY_COST);
    this.#budget += BUDGET_GROWTH * this.#iterationCost;
    // As the point settles, L-BFGS gets longer runs in which to learn what an estimate leaves out.
    if (iteration - this.#lastIteration < (isUrgent ? URGENT_GAP : this.#estimates)) return;

    const rows = Math.min(this.#sampleRows, this.#rows);
    for (const group of [this.#outputs, 1]) {
      const side = group * this.#width;
      const cells = this.#outputs * this.#width * side;
      const cost = this.#passCost(rows) + cells * (rows / 2 + (SCALAR_COST * side) / 6);
      if (cost > allowance || cells > MAX_CELLS) continue;
      this.#budget = Math.max(0, this.#budget - cost);
      this.#sampleRows *= 2;
      this.#estimates++;
      this.#lastIteration = iteration;
      return { rows, group };
    }
  }

  #passCost(rows: number): number {
    return rows * this.#outputs * (2 * this.#width + EXPONENTIAL_COST);
  }
}
