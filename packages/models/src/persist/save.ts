import { printable, SepalError, show } from "@sepal/linalg";
import { checkOptionNames, isPlainObject } from "@sepal/linalg/options";
import { type AnyFactory, Fitted, Spec } from "../contract/fitted.js";
import type { Predictor } from "../contract/predictor.js";
import type { Model } from "../tasks/classification-model.js";
import type { RegressionModel } from "../tasks/regression-model.js";
import type { FittedTransformer } from "../transform/transformer.js";
import { checkRecord } from "./check-record.js";
import { checksumOf } from "./checksum.js";
import { joinRecords } from "./joined-records.js";
import { readValue, valueWriter } from "./json-values.js";
import { fromVersion1 } from "./migrate.js";
import { checkFactories, fromPlain, toPlain } from "./plain.js";

const FORMAT = "sepal-model";
const VERSION = 2;

declare const holds: unique symbol;

/** JSON text. To the compiler it also says what was saved, and any string may stand for it. */
export type Saved<Estimator> = string & { readonly [holds]?: Estimator };

/** That text, parsed, as importing a JSON file gives it. */
type SavedJson = Readonly<Record<string, unknown>>;

/** Of a search's model only the winner is saved, so the table of results must leave the type too. */
type Kept<Estimator> = Estimator extends
  | { readonly bestParams: unknown }
  | { readonly leaderboard: unknown }
  ? Estimator extends Model<infer L>
    ? Model<L>
    : RegressionModel
  : Estimator;

export interface LoadOptions {
  /**
   * Your own estimators that the file uses, as `defineClassifier` and its like returned them.
   * @default []
   */
  readonly estimators?: readonly AnyFactory[];
}

function invalid(message: string, cause?: unknown): SepalError {
  return new SepalError("invalid-model", message, { cause });
}

/** Runs a conversion, and gives whatever a check throws in it one code and one opening. */
function explained(opening: string, convert: () => unknown): unknown {
  try {
    return convert();
  } catch (cause) {
    const isClear = cause instanceof SepalError && cause.code !== "invalid-option";
    throw isClear ? cause : invalid(`${opening} ${printable((cause as Error).message)}`, cause);
  }
}

/** A fitted model, pipeline or transformer as JSON text, which `loadModel` reads. */
export function saveModel<Estimator extends Predictor | FittedTransformer>(
  fitted: Estimator,
): Saved<Kept<Estimator>> {
  const given: unknown = fitted;
  if (!(given instanceof Fitted)) {
    const found = given instanceof Spec ? `${given.kind} before fitting` : show(given);
    throw new SepalError("invalid-input", `saveModel takes what fit returned, not ${found}.`);
  }
  // The checks of loading run here too, so that no file is written that would not open.
  const model = explained("This model would not load again.", () =>
    toPlain(fitted, { leaf: valueWriter(), join: joinRecords, check: checkRecord }),
  );
  return JSON.stringify({ format: FORMAT, version: VERSION, checksum: checksumOf(model), model });
}

function parse(text: string): Record<string, unknown> {
  try {
    // An editor may have added a byte-order mark, which `trimStart` counts as space.
    return Object(JSON.parse(text.trimStart()));
  } catch (cause) {
    if (!text.includes(FORMAT)) return {};
    throw invalid("The saved model is cut short or damaged. Copy or save it again.", cause);
  }
}

/** The model in a file, once the file is known to be ours, of a known version, and unchanged. */
function unwrap(saved: string | SavedJson): unknown {
  if (typeof saved !== "string" && !isPlainObject(saved)) {
    throw new SepalError(
      "invalid-input",
      `loadModel takes the text that saveModel gave, or that text parsed, not ${show(saved)}. Read a file as "utf8".`,
    );
  }
  const {
    format,
    version,
    checksum,
    model = null,
  } = typeof saved === "string" ? parse(saved) : saved;
  if (format !== FORMAT) {
    const found =
      typeof saved === "string"
        ? `starts ${show(saved)}`
        : `has the keys ${show(Object.keys(saved))}`;
    throw invalid(
      `This is not a saved Sepal model, which is JSON with "format": "${FORMAT}". It ${found}.`,
    );
  }
  if (typeof version === "number" && version > VERSION) {
    throw invalid(
      `The model was saved by a newer Sepal, in format version ${version}, and this one reads up to version ${VERSION}. Update @sepal/models.`,
    );
  }
  if ((version !== 1 && version !== VERSION) || checksum !== checksumOf(model)) {
    throw invalid(
      "The saved model was edited or damaged: it does not match its checksum. Copy or save it again.",
    );
  }
  return version === 1 ? fromVersion1(model) : model;
}

function missing(kind: unknown, custom: boolean): SepalError {
  const remedy = custom
    ? "which is not built in. Pass its factory: loadModel(text, { estimators: [factory] })"
    : "which this release lacks, so a newer one saved it. Update @sepal/models";
  return invalid(`The saved model uses the estimator ${show(kind)}, ${remedy}.`);
}

/**
 * The model that `saveModel` wrote, with the same predictions bit for bit. It takes the text or
 * the parsed JSON, which is checked and never executed. For a file, name the type:
 * `loadModel<Model<Species>>(text)`.
 */
export function loadModel<Estimator extends Predictor | FittedTransformer = Model>(
  saved: Saved<Estimator> | SavedJson,
  options: LoadOptions = {},
): Estimator {
  checkOptionNames("loadModel", options, ["estimators"]);
  const { estimators = [] } = options;
  checkFactories("loadModel", estimators);
  const plain = unwrap(saved);
  const model = explained("The saved model is not valid.", () =>
    fromPlain(plain, { estimators, missing, leaf: readValue, check: checkRecord }),
  );
  if (model instanceof Fitted) return model as Estimator;
  throw invalid("The saved model is not valid. It holds no fitted estimator.");
}
