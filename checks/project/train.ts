// A user's program. Given a folder, it also leaves there what the page compares itself with.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { loadDigits } from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import { crossValidate, stratifiedKFold } from "@sepal/eval";
import { createPool, loadModel, randomForest, saveModel } from "@sepal/models";

writeFileSync("digits.csv", loadDigits().toCsv());
const { X, y } = (await readTable("digits.csv")).xy("digit");
const forest = randomForest({ nEstimators: 20 });

const pool = createPool({ threads: 2 });
await pool.start();
const model = await forest.fitAsync(X, y, { pool });
const { pooled } = await crossValidate(forest, X, y, { cv: stratifiedKFold(), pool });
await pool.close();

assert.ok(pooled.accuracy > 0.85);
assert.equal(saveModel(model), saveModel(forest.fit(X, y)));
assert.deepEqual(loadModel(saveModel(model)).predictProba(X), model.predictProba(X));

const [folder] = process.argv.slice(2);
if (folder) {
  mkdirSync(folder);
  writeFileSync(`${folder}/digits.csv`, loadDigits().toCsv());
  writeFileSync(`${folder}/model.json`, saveModel(model));
  writeFileSync(`${folder}/probabilities.txt`, model.predictProba(X).data.join());
}
