// What a case asks of each contender. It is JSON, which `python/peers.py` reads too.

/** A factory of `@sepal/models` with its options. Peers translate both. */
export interface Estimator {
  readonly model: string;
  readonly options?: Readonly<Record<string, unknown>>;
}

export type Work =
  /** With `input: "arrays"`, X is nested arrays or lists, and not a Matrix or a NumPy array. */
  | (Estimator & { readonly type: "fit"; readonly input?: "arrays" })
  | (Estimator & { readonly type: "predict"; readonly rows?: number })
  /** A fit and a transform of the training rows. */
  | (Estimator & { readonly type: "transform" })
  /** To text or a pickle, and back. */
  | (Estimator & { readonly type: "save" })
  /** Each estimator on the same stratified shuffle splits. */
  | { readonly type: "folds"; readonly estimators: readonly Estimator[]; readonly splits: number }
  | { readonly type: "search"; readonly model: string; readonly grid: Record<string, unknown[]> }
  /** The training rows times the test rows. */
  | { readonly type: "matmul" }
  | { readonly type: "read"; readonly file: string }
  /** The arguments of `node`, where `DATA` stands for the data's folder. */
  | { readonly type: "command"; readonly args: readonly string[] };

export interface Request {
  readonly contender: string;
  readonly work: Work;
  /** Where the data's files are. */
  readonly folder: string;
  /** The size of our pool. By default there is none. */
  readonly threads?: number;
}

export interface Measurement {
  /** The best run. */
  readonly seconds: number;
  /** The accuracy for classes, and the RMSE for numbers. */
  readonly score?: number | null;
  /** The first run, before any code is compiled or any worker started. */
  readonly firstSeconds?: number;
  /** How far the process grew, from before it had the data to the end of the first run. */
  readonly peakBytes?: number;
}

/** One contender's way to do a piece of work. Only `run` is timed. */
export interface Trial<Output = unknown> {
  run(): Output | Promise<Output>;
  score?(output: Output): number;
}

/** A whole model of a real table, whose two parts are `NAME.train.csv.gz` and `NAME.test.csv.gz`. */
export interface TableRequest {
  readonly contender: string;
  /** The files' path, without their endings. */
  readonly stem: string;
  readonly target: string;
  readonly isNumeric: boolean;
}

export interface TableResult {
  /** The log loss or the RMSE on the test part. */
  readonly loss: number;
  /** The processor time of the fit, in a process that has not fitted before. */
  readonly seconds: number;
}

export interface AutoResult extends TableResult {
  /** The standard error of `loss`. */
  readonly lossError: number;
  readonly estimate: { readonly score: number; readonly low: number; readonly high: number };
  readonly savedBytes: number;
  /** The median time to predict one record. */
  readonly rowSeconds: number;
}

/** Every contender repeats until it has had both `runs` and `seconds`, or has taken `maxSeconds`. */
export const REPEATS = { runs: 5, seconds: 0.6, maxSeconds: 2.5 };
