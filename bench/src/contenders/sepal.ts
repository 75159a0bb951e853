import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { readTable } from "@sepal/datasets/node";
import {
  accuracy,
  autoClassifier,
  crossValidate,
  gridSearch,
  rmse,
  stratifiedKFold,
  stratifiedShuffleSplit,
} from "@sepal/eval";
import { Matrix, matmul } from "@sepal/linalg";
import * as models from "@sepal/models";
import { compileModel } from "@sepal/models/compile";
import { importModel } from "@sepal/models/import";
import { minifySync } from "rolldown/utils";
import { ROOT, run } from "../../../scripts/workspace.js";
import { readRows, scoreOn } from "../tables.js";
import type { Estimator, ImportWork, Request, Trial, Work } from "../work.js";

const COMPILED_ROWS = 2_000;
const FACTORIES = { ...models, autoClassifier };

export function specOf<Spec = models.Classifier>({ model, options = {} }: Estimator): Spec {
  const inner = options.estimator ? { estimator: specOf(options.estimator as Estimator) } : {};
  return Reflect.get(FACTORIES, model)({ ...options, ...inner });
}

async function compiledTrial(model: models.Predictor, rows: readonly object[]): Promise<Trial> {
  const source = compileModel(model, { language: "js" });
  const { predict } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  // As a request's body would give them.
  const records: object[] = JSON.parse(JSON.stringify(rows.slice(0, COMPILED_ROWS)));
  return {
    run: () => records.map((record) => predict(record)),
    calls: records.length,
    bytes: () => gzipSync(compileModel(model)).length,
    bundledBytes: () => gzipSync(minifySync("model.mjs", source).code).length,
  };
}

async function tableTrial(work: Work & { type: "table" | "compileTable" }): Promise<Trial> {
  const [train, test] = await Promise.all(
    ["train", "test"].map(async (part) =>
      (await readTable(`${work.stem}.${part}.csv.gz`)).xy(work.target),
    ),
  );
  if (work.type === "compileTable") {
    const spec = specOf<models.Estimator>(work);
    const prepared = spec.definition.accepts?.text
      ? spec
      : models.pipeline(models.autoPrepare({ standardize: true }), spec);
    return compiledTrial(prepared.fit(train.X, train.y), test.X.toRecords());
  }
  const metric = (work.isNumeric ? rmse : accuracy)();
  return {
    run: () => specOf(work).fit(train.X, train.y as number[]),
    score: (model: models.Model<number>) => metric(test.y as number[], model.predict(test.X)),
  };
}

function firstRows({ cols, data }: Matrix, rows: number): Matrix {
  return new Matrix(rows, cols, data.subarray(0, rows * cols));
}

async function importTrial(work: ImportWork, folder: string): Promise<Trial> {
  const { table, rows } = work;
  const { X, y } = table
    ? (await readTable(`${table.stem}.test.csv.gz`)).xy(table.target)
    : readRows(folder, "test");
  const query =
    X instanceof Matrix
      ? firstRows(X, rows)
      : X.take(new Int32Array(rows).map((_, row) => row % X.rowCount));
  const classes = table?.isNumeric === false ? [...new Set(y as string[])].sort() : undefined;
  const load = (): models.Model | models.RegressionModel =>
    importModel(readFileSync(join(folder, work.file)), { classes });
  const loaded = work.withLoading ? undefined : load();
  return {
    run() {
      const model = loaded ?? load();
      return "predictProba" in model ? model.predictProba(query) : model.predict(query);
    },
    score: () => (classes ? accuracy : rmse)()(y as number[], load().predict(X) as number[]),
  };
}

export async function sepalTrial({ work, folder, threads }: Request): Promise<Trial> {
  if (work.type === "table" || work.type === "compileTable") return tableTrial(work);
  if (work.type === "import") return importTrial(work, folder);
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
      const query = firstRows(all, work.rows ?? all.rows);
      return {
        run: () => (pool ? model.predictAsync(query, { pool }) : model.predict(query)),
        score: () => score(model),
      };
    }
    case "transform":
      return { run: () => specOf<models.Transformer>(work).fit(X, y).transform(X) };
    case "save": {
      const model = specOf(work).fit(X, y);
      return {
        run: () => models.loadModel(models.saveModel(model)),
        score,
        bytes: () => models.saveModel(model).length,
      };
    }
    case "compile": {
      const recordsOf = (rows: Matrix): object[] =>
        rows.toArray().map((row) => Object.fromEntries(row.map((cell, i) => [`x${i}`, cell])));
      return compiledTrial(
        specOf(work).fit(recordsOf(X), y),
        recordsOf(readRows(folder, "test").X),
      );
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
