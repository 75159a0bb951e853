// What a case asks of each contender. It is JSON, which `python/peers.py` reads too.

/** A factory of `@sepal/models` with its options. Peers translate both. */
export interface Estimator {
  readonly model: string;
  readonly options?: Readonly<Record<string, unknown>>;
}

/** Prediction by a model that the peer trained. */
export interface ImportWork extends Estimator {
  readonly type: "import";
  readonly peer: string;
  /** Where the peer writes the model. */
  readonly file: string;
  /** A real table, in place of the case's data. Its test part is repeated to make up the rows. */
  readonly table?: Omit<TableRequest, "contender">;
  readonly rows: number;
  /** Whether reading the file is timed too. */
  readonly withLoading?: boolean;
}

export type Work =
  /** With `input: "arrays"`, X is nested arrays or lists, and not a Matrix or a NumPy array. */
  | (Estimator & { readonly type: "fit"; readonly input?: "arrays" })
  | (Estimator & { readonly type: "predict"; readonly rows?: number })
  /** A fit and a transform of the training rows. */
  | (Estimator & { readonly type: "transform" })
  /** To text or a pickle, and back. */
  | (Estimator & { readonly type: "save" })
  /** A fit of a real table as it was read, with its text and missing values. */
  | (Estimator & Omit<TableRequest, "contender"> & { readonly type: "table" })
  | ImportWork
  /** Prediction by the compiled module, one record at a time. */
  | (Estimator & { readonly type: "compile" })
  /** The same for a real table, where a linear model follows `autoPrepare`. */
  | (Estimator & Omit<TableRequest, "contender"> & { readonly type: "compileTable" })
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
  /** The size of our pool, and the threads that a peer may use. By default there is no pool. */
  readonly threads?: number;
}

/** Times are in seconds. */
export interface Measurement {
  /** The first call in its process, before any code is compiled or any worker started. */
  readonly first: number;
  /** Absent if the first call took too long to repeat. */
  readonly second?: number;
  /** The best call. */
  readonly warm: number;
  /** The accuracy for classes, and the RMSE for numbers. */
  readonly score?: number | null;
  /** The size of a saved model, or of a compiled one after gzip. */
  readonly bytes?: number | null;
  /** The size of a compiled model in a bundle, which leaves out its types, after gzip. */
  readonly bundledBytes?: number;
  /** How far the process grew, from before it had the data to the end of the first call. */
  readonly peakBytes?: number;
}

/** One contender's way to do a piece of work. Only `run` is timed. */
export interface Trial<Output = unknown> {
  run(): Output | Promise<Output>;
  /** Times are divided by this, where `run` makes many calls. */
  readonly calls?: number;
  score?(output: Output): number;
  bytes?(): number;
  bundledBytes?(): number;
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

/** Every process repeats until it has had both `runs` and `seconds`, or has taken `maxSeconds`. */
export const REPEATS = { runs: 4, seconds: 0.4, maxSeconds: 2.5 };
