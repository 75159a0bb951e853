import { Predictor } from "../contract/predictor.js";

/** A fitted regressor. */
export class RegressionModel extends Predictor<number> {}
