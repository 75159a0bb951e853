// XGBoost's model, which is the same document in JSON and in UBJSON.
import { checkLimit, show } from "@sepal/linalg";
import { type ImportOptions, roundsToKeep, unsuitable } from "../options.js";
import { isIndex, type Link, linkOf, type SourceModel, unsupported } from "../source-model.js";
import type { Field } from "./field.js";
import { readTree } from "./read-tree.js";
import { recordedCategories } from "./recorded-categories.js";
import { wrapperSettings } from "./wrapper-settings.js";

const OBJECTIVES: Readonly<Record<Link, readonly string[]>> = {
  identity: [
    "reg:squarederror",
    "reg:squaredlogerror",
    "reg:pseudohubererror",
    "reg:absoluteerror",
    "reg:quantileerror",
    "rank:pairwise",
    "rank:ndcg",
    "rank:map",
  ],
  log: ["count:poisson", "reg:gamma", "reg:tweedie", "survival:cox", "survival:aft"],
  logit: ["binary:logistic", "binary:logitraw", "reg:logistic"],
  softmax: ["multi:softprob", "multi:softmax"],
};

/** The major and the minor version as one number: 1.6 is 106. */
function versionOf(version: Field): number {
  const [major, minor] = version.numbers(3);
  if (major > 1 || (major === 1 && minor >= 6)) return 100 * major + minor;
  throw unsupported(
    `a file of XGBoost ${major}.${minor}`,
    "Load it in version 1.6 or later, and save it again.",
  );
}

/** The base score is one number or a list, and is a prediction wherever the model has a link. */
function baselineOf(baseScore: Field, objective: string, link: Link, outputs: number): number[] {
  const texts = baseScore
    .text()
    .replace(/^\[|\]$/g, "")
    .split(",");
  if (texts.length !== 1 && texts.length !== outputs) baseScore.refuse("a score for each output");
  return Array.from({ length: outputs }, (_, output) => {
    const score = Math.fround(Number(texts[output % texts.length] || Number.NaN));
    if (link === "log") return Math.log(score);
    const isProbability = link === "logit" && objective !== "binary:logitraw";
    return isProbability ? Math.log(score / (1 - score)) : score;
  });
}

/** How many of the trees count. The file has those past the best iteration too. */
function treesToKeep(
  learner: Field,
  model: Field,
  outputs: number,
  options: ImportOptions,
): { kept: number; warnings: string[] } {
  const treeCount = model.at("trees").items().length;
  const perRound = outputs * model.at("gbtree_model_param").at("num_parallel_tree").count(1);
  const starts =
    model.at("iteration_indptr").optional()?.numbers() ??
    Array.from({ length: Math.ceil(treeCount / perRound) + 1 }, (_, round) => round * perRound);
  const total = starts.length - 1;
  const best = learner.at("attributes").at("best_iteration").optional()?.count();
  const rounds = roundsToKeep(options, total, Math.min(total, (best ?? total) + 1));
  const kept = starts[rounds];
  if (starts[total] !== treeCount || !isIndex(kept - 1, treeCount))
    model.at("trees").refuse("a whole number of rounds");
  const warning = `It keeps the first ${rounds} of the file's ${total} rounds, up to the best iteration, as XGBClassifier and XGBRegressor do. Booster.predict uses them all, as does an import with iterations "all".`;
  return { kept, warnings: rounds < total && options.iterations === undefined ? [warning] : [] };
}

export function readXgboost(document: Field, options: ImportOptions): SourceModel {
  const version = versionOf(document.at("version"));
  if (options.categoryColumns)
    throw unsuitable("categoryColumns", "has no use, since it is XGBoost's");
  const learner = document.at("learner");
  const booster = learner.at("gradient_booster");
  const kind = booster.at("name").text();
  if (kind !== "gbtree" && kind !== "dart") throw unsupported(`XGBoost's booster ${show(kind)}`);
  const model = (kind === "dart" ? booster.at("gbtree") : booster).at("model");

  const objective = learner.at("objective").at("name").text();
  const link = linkOf("XGBoost", OBJECTIVES, objective);
  const parameters = learner.at("learner_model_param");
  if ((parameters.at("num_target").optional()?.count() ?? 1) > 1)
    throw unsupported("a model of several targets or quantiles", "Train a model for each.");
  const outputs = Math.max(1, parameters.at("num_class").count());
  checkLimit("classes", outputs, "The model");
  if (outputs > 1 !== (link === "softmax"))
    throw unsupported(`the objective ${show(objective)} with num_class=${outputs}`);
  const columnCount = parameters.at("num_feature").count(1);

  const trees = model.at("trees").items();
  if (trees.length === 0) throw unsupported("a model that has no trees");
  const classOf = model.at("tree_info").numbers(trees.length);
  if (!classOf.every((output) => isIndex(output, outputs))) model.at("tree_info").refuse("classes");
  // Where trees were dropped in training, each has a weight.
  const weights = (
    booster.at("weight_drop").optional() ?? model.at("weight_drop").optional()
  )?.numbers(trees.length);
  const { kept, warnings } = treesToKeep(learner, model, outputs, options);

  const names = learner.at("feature_names").optional()?.items() ?? [];
  const types = learner.at("feature_types").optional()?.items() ?? [];
  const settings = wrapperSettings(learner);
  const missing = Math.fround(options.missing ?? settings.missing ?? Number.NaN);
  return {
    link,
    baseline: baselineOf(parameters.at("base_score"), objective, link, outputs),
    trees: trees
      .slice(0, kept)
      .map((tree, index) =>
        readTree(tree, columnCount, classOf[index], Math.fround(weights?.[index] ?? 1)),
      ),
    columnCount,
    names: names.length > 0 ? names.map((name) => name.text()) : undefined,
    categories: recordedCategories(learner, model, columnCount, version),
    // "i" is for an indicator.
    mayBeBoolean: types.map((type) => type.text() === "i"),
    codeCoercion: "float32Code",
    // NaN is missing anyway, and a row may not hold an infinity. JSON has no -0.
    missing: Number.isFinite(missing) ? missing + 0 : undefined,
    classes: settings.classes,
    warnings,
  };
}
