// Whether memory stays flat over many fits and many pool jobs. Prints a Markdown table.
import { makeClassification } from "@sepal/datasets";
import { crossValidate } from "@sepal/eval";
import { createPool, gaussianNB, randomForest } from "@sepal/models";
import { specOf } from "./contenders/sepal.js";
import { header, line, size } from "./markdown.js";

const QUARTERS = 4;

const small = makeClassification({ rows: 200, features: 8 });
// Large enough for the pool to put it in shared memory.
const larger = makeClassification({ rows: 2_000, features: 8 });
const forest = randomForest({ nEstimators: 4, maxDepth: 6 });
const specs = [
  forest,
  ...[
    { model: "adaBoost", options: { nEstimators: 5 } },
    { model: "gradientBoosting", options: { maxIter: 5 } },
    { model: "mlp", options: { hiddenLayerSizes: [8], maxIter: 5 } },
    ...["decisionTree", "gaussianNB", "kNeighbors", "logisticRegression"].map((model) => ({
      model,
    })),
  ].map((estimator) => specOf(estimator)),
];

/** The size of the whole process, so workers and wasm memory count. No collection is forced. */
async function watch(name: string, count: number, step: (index: number) => unknown): Promise<void> {
  const sizes: string[] = [];
  for (let index = 1; index <= count; index++) {
    await step(index);
    if (index % (count / QUARTERS) === 0) sizes.push(size(process.memoryUsage.rss()));
  }
  console.log(line(`${count.toLocaleString("en-US")} ${name}`, ...sizes));
}

console.log(header("memory in one process, after", "a quarter", "half", "three quarters", "all"));
await watch("fits", 10_000, (index) =>
  specs[index % specs.length].fit(small.X, small.y).predict(small.X),
);
const pool = createPool({ threads: 2 });
await pool.start();
await watch("pool jobs", 1_000, (index) =>
  index % 2 === 0
    ? forest.fitAsync(larger.X, larger.y, { pool })
    : crossValidate(gaussianNB(), larger.X, larger.y, { pool }),
);
await pool.close();
