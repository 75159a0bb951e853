// The model that `sepal train` gives, and the same choice made again without each row.
import { type AutoDetails, describeUnused, foldsFor, type Problem } from "@sepal/eval";
import { SepalError, show } from "@sepal/linalg";
import type { Label, Model, Predictor } from "@sepal/models";
import { AUTO } from "../../flags/training-flags.js";
import { isMetricName, METRIC_TITLES, metricsFor } from "../../tasks/classification/metrics.js";
import { TASKS } from "../../tasks/index.js";
import { count } from "../../terminal/output.js";
import { trainAutomatic } from "../../training/automatic.js";
import { chooseModel } from "../../training/choose-model.js";
import { type Goal, goalOf } from "../../training/goal.js";
import { withTrainingMetadata } from "../../training/metadata.js";
import { sampleOf } from "../analysis/samples.js";
import type { Basis } from "../figures.js";
import { listed } from "../format.js";
import type { Assessment, ReportInput, Settings } from "../input/input.js";
import { fitFolds } from "./folds.js";
import { labelledOf, predictionsOf } from "./predictions.js";

const FOLDS = { small: 5, large: 3 };
/** Past this many cells, repeating the whole choice on every fold takes minutes. */
const LARGE_CELLS = 200_000;
/** With so many rows held out as it chose, the model needs no further test. */
const ENOUGH_HELD_OUT = { rows: 1000, share: 0.25 };
/** One to test on, one to choose by and one to learn from. */
const LEAST_GROUPS = 3;

/** Two classes are chosen by F1, so that the model flags some of a rare one. */
function goalFor({ about }: ReportInput, problem: Problem, { cost, ...given }: Settings): Goal {
  const metric = given.metric ?? (about.task === "twoClasses" && !cost ? "f1" : undefined);
  const { positive } = about;
  if (positive !== null && metric && isMetricName(metric))
    return { key: metric, metrics: { [metric]: metricsFor(positive)[metric] }, notes: [] };
  return goalOf(problem, { metric, cost, positive: cost && positive?.toString() });
}

/** The rows, or groups, of the rarer of two classes. Otherwise all of them. */
function countUnits({ about }: ReportInput, { y, groups }: Problem): number {
  const unitsOf = (label?: Label | null): number =>
    new Set(
      y.flatMap((own, at) => (label === undefined || own === label ? (groups?.[at] ?? at) : [])),
    ).size;
  return about.task === "twoClasses"
    ? Math.min(unitsOf(about.positive), unitsOf(about.negative))
    : unitsOf();
}

function foldCount(input: ReportInput, problem: Problem, usual: number, given?: number): number {
  const units = countUnits(input, problem);
  const whose = input.about.task === "twoClasses" ? "rarer class" : "table";
  const has = `${whose} has only ${count(units, problem.groups ? "group" : "row")}`;
  if (units < LEAST_GROUPS) {
    throw new SepalError(
      "invalid-input",
      `The ${has}, which is too few to learn from some and test on others. ${problem.groups ? "Name a finer column with --groups." : "Add rows."}`,
    );
  }
  if (given === undefined || given <= units) return given ?? Math.min(usual, units);
  throw new SepalError(
    "invalid-option",
    `--folds is ${given}, but the ${has}, and each fold needs one. Use --folds ${units} or fewer.`,
  );
}

function titleOf({ task }: Problem, key: string): string {
  return isMetricName(key) ? METRIC_TITLES[key] : TASKS[task].measures[key].title;
}

export async function assessAutomatic(
  input: ReportInput,
  given: Problem,
  settings: Settings,
): Promise<Assessment> {
  const { seed, effort, cost, pool, stage } = settings;
  const { task, target, y, leftOut } = given;
  const problem = { ...given, X: sampleOf(input, given.rows).X };
  const isLarge = y.length * input.features.length > LARGE_CELLS;
  const cv = foldCount(input, problem, FOLDS[isLarge ? "large" : "small"], settings.folds);
  const goal = goalFor(input, problem, settings);
  const flags = { seed, effort, cost };
  const chosen = await chooseModel(AUTO, task, goal, flags, {});
  const summary = {
    ...{ data: input.about.title, task, target, ...TASKS[task].summarise(y) },
    ...{ rows: y.length, features: input.features, leftOut, seed },
    ...{ grouped: problem.groups !== undefined, notes: [], warnings: [] },
  };
  const loaded = { problem, summary, target: input.table.select(target).columns[0] };
  const trained = await stage("Training", () =>
    trainAutomatic(loaded, { flags, chosen, goal, pool }),
  );
  const { heldOut, leaderboard, classes } = trained.model as Predictor & Model & AutoDetails;
  const time = trained.problem.time?.column ?? null;

  const enough = Math.min(ENOUGH_HELD_OUT.rows, ENOUGH_HELD_OUT.share * y.length);
  const isTested =
    time !== null || (isLarge && settings.folds === undefined && heldOut.rows.length >= enough);
  const isQuick = isLarge && isTested;
  const estimator = isQuick
    ? TASKS[task].automatic({ ...chosen.automatic, effort: "quick" })
    : chosen.estimator;
  const splits = [...foldsFor({ ...problem, time: undefined }, { cv, seed }).split(y)];
  const fits = splits.map((split) => ({ ...split, estimator, draw: 0 }));
  const folds = await stage("Scoring every row", (at) => fitFolds(input, fits, settings, at));
  const heldRows = Array.from(heldOut.rows, (at) => problem.rows[at]);

  const metric = goal.key ?? TASKS[task].loss;
  const members = leaderboard.filter(({ weight }) => weight > 0).map(({ name }) => name);
  const { laterRows } = trained.summary;
  const basis: Assessment["basis"] = {
    model: members.length > 1 ? `a blend of ${listed(members)}` : members[0],
    metric,
    description: [
      `The model was chosen automatically, by ${titleOf(problem, metric)}, as sepal train does.`,
      isTested
        ? `The figures come from ${count(heldRows.length, time === null ? "row" : "later row")} that had no part in that choice, scaled to the whole table.${time === null ? "" : ` Rows are in order of ${show(time)}.`} For the list, ${isQuick ? "a quicker model was chosen" : "the choice was made again"} on each of ${cv} shuffled folds, and scored the rows that it had not seen.`
        : `To test it, the whole choice was made again on each of ${cv} folds, and scored the rows that it had not seen. Those models learnt from fewer rows than the final one, so the figures lean a little pessimistic.`,
    ],
    splits: cv,
    time,
    laterRows: laterRows ? { ...laterRows, isWorse: time !== null } : null,
    candidates: leaderboard.map(({ name, weight }): Basis["candidates"][number] => ({
      name,
      share: weight,
    })),
    isInformed: false,
    isOrderOnly: false,
    cautions: [],
    // The report lists every column that is left out.
    warnings: trained.warnings.filter((text) => !describeUnused(trained.model).includes(text)),
  };
  return {
    model: withTrainingMetadata(trained, goal, flags),
    tested: isTested ? predictionsOf(input, heldRows, heldOut, classes) : labelledOf(input, folds),
    folds,
    basis,
  };
}
