import { join } from "node:path";
import { readTable } from "@sepal/datasets/node";
import { crossValidate, gridSearch, stratifiedKFold, stratifiedShuffleSplit } from "@sepal/eval";
import { Matrix, matmul } from "@sepal/linalg";
import * as models from "@sepal/models";
import { ROOT, run } from "../../../scripts/workspace.js";
import { readRows, scoreOn } from "../tables.js";
import type { Estimator, Request, Trial } from "../work.js";

export function specOf<Spec = models.Classifier>({ model, options = {} }: Estimator): Spec {
  const inner = options.estimator ? { estimator: specOf(options.estimator as Estimator) } : {};
  return Reflect.get(models, model)({ ...options, ...inner });
}

export function sepalTrial({ work, folder, threads }: Request): Trial {
  if (work.type === "read") return { run: () => readTable(join(folder, work.file)) };
  if (work.type === "command") {
    const args = work.args.map((arg) => arg.replace("DATA", folder));
    return { run: () => run(ROOT, process.execPath, ...args) };
  }

  const pool = threads ? models.createPool({ threads }) : undefined;
  const { X, y } = readRows(folder, "train");
  const score = (model: models.Model<number>): number => {
    const test = readRows(folder, "test");
    return scoreOn(test, model.predict(test.X));
  };
  switch (work.type) {
    case "fit": {
      const input = work.input === "arrays" ? X.toArray() : X;
      const run = (): unknown =>
        pool ? specOf(work).fitAsync(input, y, { pool }) : specOf(work).fit(input, y);
      return { run, score };
    }
    case "predict": {
      const model = specOf(work).fit(X, y);
      const all = readRows(folder, "test").X;
      const rows = work.rows ?? all.rows;
      const query = new Matrix(rows, all.cols, all.data.subarray(0, rows * all.cols));
      return {
        run: () => (pool ? model.predictAsync(query, { pool }) : model.predict(query)),
        score: () => score(model),
      };
    }
    case "transform":
      return { run: () => specOf<models.Transformer>(work).fit(X, y).transform(X) };
    case "save": {
      const model = specOf(work).fit(X, y);
      return { run: () => models.loadModel(models.saveModel(model)), score };
    }
    case "folds": {
      const cv = stratifiedShuffleSplit({ nSplits: work.splits, testSize: 0.1, seed: 42 });
      const run = async (): Promise<number> => {
        let sum = 0;
        for (const estimator of work.estimators) {
          sum += (await crossValidate(specOf(estimator), X, y, { cv, pool })).pooled.accuracy;
        }
        return sum / work.estimators.length;
      };
      return { run, score: (mean: number) => mean };
    }
    case "search": {
      const cv = stratifiedKFold({ nSplits: 3 });
      const search = gridSearch(work.grid, (options) => specOf({ ...work, options }), { cv });
      return { run: () => search.fitAsync(X, y, { pool }) };
    }
    case "matmul": {
      const right = readRows(folder, "test").X;
      return { run: () => matmul(X, right) };
    }
  }
}
