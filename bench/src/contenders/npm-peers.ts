// The peers from npm. They are installed apart from the workspace, so they have no types here.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Json } from "../../../testing/index.js";
import { NPM_FOLDER } from "../peers.js";
import { type Rows, readRows, scoreOn } from "../tables.js";
import type { Estimator, Request, Trial } from "../work.js";

const DEEPBOX_CLASSES: Record<string, string> = {
  logisticRegression: "LogisticRegression",
  randomForest: "RandomForestClassifier",
};

/** Imports from the peers' folder, through a module that lies in it. */
async function load(specifier: string): Promise<Json> {
  const importer = join(NPM_FOLDER, "load.mjs");
  writeFileSync(importer, "export default (specifier) => import(specifier);\n");
  return (await import(pathToFileURL(importer).href)).default(specifier);
}

async function deepboxTrial(work: Estimator, train: Rows, test: Rows): Promise<Trial> {
  const [ml, { tensor }] = await Promise.all([load("deepbox/ml"), load("deepbox/ndarray")]);
  const [X, query] = [train, test].map(({ X }) => tensor(X.data).reshape([X.rows, X.cols]));
  const y = tensor(train.y);
  // Its trees stop at depth 10 unless told otherwise, and ours have no limit.
  const options = { maxDepth: 1000, ...work.options };
  const fit = (): Json => new ml[DEEPBOX_CLASSES[work.model]](options).fit(X, y);
  return { run: fit, score: (model: Json) => scoreOn(test, model.predict(query).toArray()) };
}

export async function npmPeerTrial(request: Request): Promise<Trial> {
  const train = readRows(request.folder, "train");
  const test = readRows(request.folder, "test");
  if (request.contender === "deepbox") return deepboxTrial(request.work as Estimator, train, test);
  const peer = await load(request.contender);
  const [left, right] = [train, test].map(({ X }) => peer.array(X.data).reshape(X.rows, X.cols));
  // Freeing the result keeps numpy-ts's wasm memory from filling, which would slow it down.
  return { run: () => peer.matmul(left, right).dispose() };
}
