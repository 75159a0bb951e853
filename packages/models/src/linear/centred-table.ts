import { type Factor, type Matrix, type MatrixData, productSteps } from "@sepal/linalg";
import { runSync } from "../runtime/drivers.js";
import type { Routine } from "../runtime/job.js";

/** Products with a table X, whose columns are centred and whose rows are scaled. */
export interface TableProducts {
  /** The lower triangle of Xᵀ X or, `byRows`, of X Xᵀ. Cells above it mean nothing. */
  crossProducts(byRows: boolean): Routine<Matrix>;
  /** weights · X or, unless `byRows`, weights · Xᵀ: a sum of rows, or of columns, for each row. */
  combine(weights: Matrix, byRows: boolean): Routine<Matrix>;
}

/** A table less its column means. It is centred a block at a time, and never whole. */
export class CentredTable implements TableProducts {
  readonly #table: Factor;

  /** `scales` multiply its rows. */
  constructor(matrix: MatrixData, centres: Float64Array, scales?: Float64Array) {
    this.#table = { matrix, centres, scales };
  }

  crossProducts(byRows: boolean): Routine<Matrix> {
    return productSteps({ ...this.#table, transposed: !byRows });
  }

  combine(weights: Matrix, byRows: boolean): Routine<Matrix> {
    return productSteps({ matrix: weights }, { ...this.#table, transposed: !byRows });
  }

  /** X · directionsᵀ. */
  project(directions: Matrix): Matrix {
    return runSync(productSteps(this.#table, { matrix: directions, transposed: true }));
  }
}
