import { checkLimit, SepalError, show } from "@sepal/linalg";
import type { GradientBoostingDetails } from "../boosting/index.js";
import type { Label } from "../data/labels.js";
import type { Model } from "../tasks/classification-model.js";
import type { RegressionModel } from "../tasks/regression-model.js";
import { readLightgbm } from "./lightgbm/read-lightgbm.js";
import { checkImportOptions, type ImportOptions } from "./options.js";
import type { SourceModel } from "./source-model.js";
import { toModel } from "./to-model.js";
import { Field } from "./xgboost/field.js";
import { parseJson } from "./xgboost/parse-json.js";
import { readXgboost } from "./xgboost/read-xgboost.js";
import { parseUbjson } from "./xgboost/ubjson.js";

/** The contents of a model's file. UBJSON is binary, so it cannot be given as text. */
export type ModelFile = Uint8Array | ArrayBuffer | string;

/** Enough to tell the formats apart. */
const HEAD_BYTES = 256;
/** An object whose first key starts with the type of its length. */
const UBJSON = /^\{[iUIlL#]/;

function unrecognised(head: string): SepalError {
  const remedy = /"format":\s*"sepal-model"/.test(head)
    ? "It is a Sepal model already, which loadModel and --load read."
    : 'In Python, write one with save_model("model.txt") on a LightGBM Booster, or save_model("model.json") in XGBoost. A pickle, a file from dump_model or save_config, or the old binary format will not do.';
  return new SepalError(
    "invalid-model",
    `This is not LightGBM's text file, nor XGBoost's JSON or UBJSON: it starts ${show(head)}. ${remedy}`,
  );
}

function decode(bytes: Uint8Array): string {
  checkLimit("savedCharacters", bytes.length, "The model file");
  return new TextDecoder().decode(bytes);
}

function read(file: Uint8Array | string, options: ImportOptions): SourceModel {
  const isText = typeof file === "string";
  // `trimStart` also drops a byte-order mark.
  const textOf = (end?: number): string =>
    (isText ? file.slice(0, end) : decode(file.subarray(0, end))).trimStart();
  const head = textOf(HEAD_BYTES);
  if (/^tree\r?\n/.test(head)) return readLightgbm(textOf(), options);
  if (!head.startsWith("{")) throw unrecognised(head);
  if (isText && UBJSON.test(head)) {
    throw new SepalError(
      "invalid-input",
      "This is UBJSON, which reading it as text has spoilt. Give importModel the file's bytes.",
    );
  }
  const document = new Field(
    !isText && UBJSON.test(head) ? parseUbjson(file) : parseJson(textOf(), "it"),
  );
  const learner = document.at("learner");
  // What save_config writes has a learner too, with settings and no trees.
  if (!learner.exists || learner.at("learner_train_param").exists) throw unrecognised(head);
  return readXgboost(document, options);
}

/**
 * A model that LightGBM or XGBoost saved, as an ordinary boosted model that predicts what it did.
 * The file is checked and never executed. With `classes`, the result is known to be a classifier.
 * Otherwise you may name its type: `importModel<RegressionModel>(bytes)`.
 */
export function importModel<const L extends Label>(
  file: ModelFile,
  options: ImportOptions<L> & { readonly classes: readonly L[] },
): Model<L> & GradientBoostingDetails;
export function importModel<Imported extends Model | RegressionModel = Model | RegressionModel>(
  file: ModelFile,
  options?: ImportOptions,
): Imported & GradientBoostingDetails;
export function importModel(file: ModelFile, options: ImportOptions = {}): unknown {
  checkImportOptions(options);
  const contents = file instanceof ArrayBuffer ? new Uint8Array(file) : file;
  if (typeof contents !== "string" && !(contents instanceof Uint8Array)) {
    throw new SepalError(
      "invalid-input",
      `importModel takes the bytes or the text of a file, not ${show(contents)}.`,
    );
  }
  return toModel(read(contents, options), options);
}
