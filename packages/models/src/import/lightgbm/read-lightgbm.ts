// LightGBM's text file: a header, the trees, and then notes, the parameters and pandas' categories.
import { checkLimit, show } from "@sepal/linalg";
import { columnNames } from "../column-names.js";
import { type ImportOptions, roundsToKeep, unsuitable } from "../options.js";
import { damaged, type Link, linkOf, type SourceModel, unsupported } from "../source-model.js";
import { CATEGORIES_KEY, pandasCategories } from "./pandas-categories.js";
import { readTree } from "./read-tree.js";
import { Section } from "./section.js";

const VERSIONS = ["v2", "v3", "v4"];
const END_OF_TREES = "\nend of trees";

const OBJECTIVES: Readonly<Record<Link, readonly string[]>> = {
  identity: [
    "regression",
    "regression_l1",
    "huber",
    "fair",
    "quantile",
    "mape",
    "lambdarank",
    "rank_xendcg",
  ],
  log: ["poisson", "gamma", "tweedie"],
  logit: ["binary", "cross_entropy"],
  softmax: ["multiclass"],
};

/** The link, and the factor by which LightGBM multiplies the scores before it. */
function objectiveOf(header: Section): { link: Link; slope: number } {
  const [name = "custom", ...settings] = header.get("objective")?.split(" ") ?? [];
  const link = linkOf("LightGBM", OBJECTIVES, name);
  if (settings.includes("sqrt")) throw unsupported("a LightGBM model trained with reg_sqrt");
  if (name !== "binary") return { link, slope: 1 };
  const slope = Number(settings.find((setting) => setting.startsWith("sigmoid:"))?.split(":")[1]);
  if (!(slope > 0)) throw damaged("its objective has no sigmoid");
  return { link, slope };
}

/** A file that is cut after its trees has lost its categories, and would read as a model of codes. */
function checkEnding(ending: string): void {
  if (!ending.includes(CATEGORIES_KEY) && !ending.trimEnd().endsWith("\nend of parameters"))
    throw damaged("it ends early");
}

export function readLightgbm(text: string, options: ImportOptions): SourceModel {
  if (options.missing !== undefined)
    throw unsuitable("missing", "has no use, since it is LightGBM's");
  const end = text.indexOf(END_OF_TREES);
  if (end < 0) throw damaged("it ends before its trees do");
  const ending = text.slice(end);
  const [head, ...blocks] = text.slice(0, end).split("\nTree=");
  const header = new Section(head, "the header");
  const [version] = header.words("version", 1);
  if (!VERSIONS.includes(version)) throw unsupported(`version ${show(version)} of LightGBM's file`);
  checkEnding(ending);

  const { link, slope } = objectiveOf(header);
  const outputs = header.count("num_tree_per_iteration", 1);
  checkLimit("classes", outputs, "The model");
  if (outputs > 1 !== (link === "softmax")) throw damaged("its classes do not suit its objective");
  if (blocks.length === 0) throw unsupported("a model that has no trees");
  if (header.get("tree_sizes")) header.words("tree_sizes", blocks.length);
  if (blocks.length % outputs !== 0) throw damaged("some trees are missing");

  const columnCount = header.count("max_feature_idx", 0) + 1;
  const written = header.words("feature_names", columnCount);
  const names = written.every((name, col) => name === `Column_${col}`) ? undefined : written;
  const rounds = roundsToKeep(options, blocks.length / outputs);
  // A random forest gives the mean of its trees.
  const scale = header.get("average_output") === undefined ? slope : slope / rounds;
  const trees = blocks
    .slice(0, rounds * outputs)
    .map((block, index) =>
      readTree(new Section(block, `tree ${index}`), columnCount, index % outputs, scale),
    );
  const infos = header.words("feature_infos", columnCount);
  return {
    link,
    // The first trees include it.
    baseline: new Array(outputs).fill(0),
    trees,
    columnCount,
    names,
    categories: pandasCategories(
      ending,
      infos,
      columnNames({ columnCount, names }, options),
      options,
    ),
    mayBeBoolean: infos.map((info) => info === "[0:1]"),
    codeCoercion: "code",
    warnings: [],
  };
}
