// The peers from npm. They are installed apart from the workspace, so they have no types here.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Json } from "../../../testing/index.js";
import { NPM_FOLDER } from "../peers.js";
import { type Rows, readRows, scoreOn } from "../tables.js";
import type { Estimator, Request, Trial, Work } from "../work.js";

type Modelled = Estimator & Pick<Work, "type">;

const DEEPBOX_CLASSES: Record<string, string> = {
  decisionTree: "DecisionTreeClassifier",
  gaussianNB: "GaussianNB",
  kNeighbors: "KNeighborsClassifier",
  logisticRegression: "LogisticRegression",
  randomForest: "RandomForestClassifier",
};

/** Imports from the peers' folder, through a module that lies in it. */
async function load(specifier: string): Promise<Json> {
  const importer = join(NPM_FOLDER, "load.mjs");
  writeFileSync(importer, "export default (specifier) => import(specifier);\n");
  return (await import(pathToFileURL(importer).href)).default(specifier);
}

async function deepboxTrial(work: Modelled, train: Rows, test: Rows): Promise<Trial> {
  const [ml, { tensor }] = await Promise.all([load("deepbox/ml"), load("deepbox/ndarray")]);
  const [X, query] = [train, test].map(({ X }) => tensor(X.data).reshape([X.rows, X.cols]));
  const y = tensor(train.y);
  // Its trees stop at depth 10 unless told otherwise, and ours have no limit.
  const options = { maxDepth: 1000, ...work.options };
  const fit = (): Json => new ml[DEEPBOX_CLASSES[work.model]](options).fit(X, y);
  const model = work.type === "predict" ? fit() : undefined;
  return {
    run: () => (model ? model.predict(query) : fit()),
    score: (output) => scoreOn(test, (model ?? output).predict(query).toArray()),
  };
}

export async function npmPeerTrial(request: Request): Promise<Trial> {
  const train = readRows(request.folder, "train");
  const test = readRows(request.folder, "test");
  if (request.contender === "deepbox") return deepboxTrial(request.work as Modelled, train, test);
  const peer = await load(request.contender);
  if (request.contender === "ml-matrix") {
    const [left, right] = [train, test].map(({ X }) => new peer.Matrix(X.toArray()));
    return { run: () => left.mmul(right) };
  }
  const [left, right] = [train, test].map(({ X }) => peer.array(X.data).reshape(X.rows, X.cols));
  // Freeing the result keeps numpy-ts's wasm memory from filling, which would slow it down.
  return { run: () => peer.matmul(left, right).dispose() };
}
