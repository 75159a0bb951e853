import { Matrix } from "@sepal/linalg";
import type { ClassifierDefinition } from "./definition.js";
import { type RunOptions, runAsync } from "./drivers.js";
import { type Explanation, toExplanation } from "./explanation.js";
import { classWithDetails, type FitRecord, Fitted, recordOf, type Spec } from "./fitted.js";
import { contributionsOf, decisionsOf, predictTask, probabilitiesOf } from "./inference.js";
import { type Input, matchInput } from "./input.js";
import type { Label } from "./labels.js";
import { fanOut } from "./routine.js";

/** More ranges than threads, so that a slow thread does not hold up the rest. */
const RANGES_PER_THREAD = 4;
const MIN_RANGE_ROWS = 256;

/** A fitted classifier. */
export class Model<L extends Label = Label> extends Fitted<Spec<ClassifierDefinition>> {
  /** The labels, sorted. */
  readonly classes: readonly L[];

  constructor(spec: Spec<ClassifierDefinition>, record: FitRecord) {
    super(spec, record);
    this.classes = Object.freeze(record.classes as L[]);
  }

  /** A label for each row. */
  predict(X: Input): L[] {
    return this.labelsOf(this.predictProba(X));
  }

  /** A row of probabilities for each row, with a column for each of `classes`. */
  predictProba(X: Input): Matrix {
    return probabilitiesOf(this, matchInput(X, recordOf(this)));
  }

  /** The labels that `predict` gives with these probabilities, so that both take one pass. */
  labelsOf(probabilities: Matrix): L[] {
    const codes = decisionsOf(this, probabilities);
    const labels = new Array<L>(codes.length);
    for (let row = 0; row < codes.length; row++) labels[row] = this.classes[codes[row]];
    return labels;
  }

  /** `predict`, with threads, progress and abort. */
  async predictAsync(X: Input, options?: RunOptions): Promise<L[]> {
    return this.labelsOf(await this.predictProbaAsync(X, options));
  }

  /** `predictProba`, with threads, progress and abort. */
  async predictProbaAsync(X: Input, options: RunOptions = {}): Promise<Matrix> {
    const features = matchInput(X, recordOf(this));
    const { rows } = features;
    const rangeCount = options.pool ? options.pool.threads * RANGES_PER_THREAD : 1;
    const step = Math.max(MIN_RANGE_ROWS, Math.ceil(rows / rangeCount));
    const ranges: [number, number][] = [];
    for (let start = 0; start < rows; start += step)
      ranges.push([start, Math.min(rows, start + step)]);

    const parts = await runAsync(fanOut(predictTask, { model: this, features }, ranges), options);
    const probabilities = new Matrix(rows, this.classes.length);
    parts.forEach((part, index) => {
      probabilities.data.set(part, ranges[index][0] * probabilities.cols);
    });
    return probabilities;
  }

  /** What each feature contributed to each prediction. Linear, naive Bayes and tree models can say. */
  explain(X: Input): Explanation {
    return toExplanation(contributionsOf(this, matchInput(X, recordOf(this))), this.columns);
  }
}

/** A model from the record of its fit. `extras` are further properties, which saving leaves out. */
export function modelFrom<Extras extends object = object>(
  spec: Spec<ClassifierDefinition>,
  record: FitRecord,
  extras?: Extras,
): Model & Extras {
  const model = new (classWithDetails(spec.definition, Model))(spec, record);
  return Object.freeze(Object.assign(model, extras)) as Model & Extras;
}
