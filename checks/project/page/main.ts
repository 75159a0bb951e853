// A user's page. It writes what it finds into its <output>.
import { readTable } from "@sepal/datasets";
import { crossValidate, gridSearch, stratifiedKFold } from "@sepal/eval";
import { createPool, loadModel, randomForest, saveModel } from "@sepal/models";
import { undecided } from "./undecided.js";

async function fetchText(path: string): Promise<string> {
  return (await fetch(path)).text();
}

function failureOf(work: Promise<unknown>): Promise<string> {
  return work.then(
    () => "no failure",
    (error) => (error.name === "SepalError" ? error.code : error.name),
  );
}

async function examine(): Promise<object> {
  const bytes = new Uint8Array(await (await fetch("digits.csv")).arrayBuffer());
  const { X, y } = (await readTable(bytes)).xy("digit");
  const saved = await fetchText("model.json");
  const probabilities = await fetchText("probabilities.txt");
  const cv = stratifiedKFold();

  const pool = createPool({ threads: 2 });
  await pool.start();
  const train = async (): Promise<string> =>
    saveModel(await randomForest({ nEstimators: 20 }).fitAsync(X, y, { pool }));
  const search = gridSearch({ nEstimators: [5_000, 6_000] }, randomForest, { cv });
  const own = createPool({
    threads: 2,
    worker: () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
  });
  const broken = createPool({ worker: () => new Worker("absent.js") });
  return {
    isolated: crossOriginIsolated,
    trainsAsNodeDoes: (await train()) === saved,
    predictsAsNodeDoes: loadModel(saved).predictProba(X).data.join() === probabilities,
    abortedSearch: await failureOf(search.fitAsync(X, y, { pool, signal: abortSoon() })),
    worksAfterAbort: (await train()) === saved,
    closedWorker: await failureOf(crossValidate(undecided({ closes: true }), X, y, { pool: own })),
    ownEstimatorFolds: (await crossValidate(undecided(), X, y, { cv, pool: own })).folds.length,
    ownEstimatorUnserved: await failureOf(crossValidate(undecided(), X, y, { cv, pool })),
    missingWorker: await failureOf(broken.start()),
  };
}

function abortSoon(): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), 100);
  return controller.signal;
}

const findings = await examine().catch((error) => ({ failure: error.stack }));
document.querySelector("output")?.append(JSON.stringify(findings));
