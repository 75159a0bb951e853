// The Enron study, and the same study of an invented firm.
import { basename } from "node:path";
import { withFlags } from "@sepal/cli";
import {
  isMetricName,
  METRIC_TITLES,
  metricsFor,
  type ReportInput,
  type Settings,
} from "@sepal/cli/report";
import { type EnronRow, enronColumns, makeFictionalFirm, type Table } from "@sepal/datasets";
import type { EnronData } from "@sepal/datasets/node";
import { checkFinite, type Splitter, stratifiedKFold, stratifiedShuffleSplit } from "@sepal/eval";
import { Random, SepalError } from "@sepal/linalg";
import {
  type Classifier,
  decisionTree,
  gaussianNB,
  imputer,
  logisticRegression,
  pipeline,
  selectKBest,
  signedLog,
  standardScaler,
} from "@sepal/models";
import { assessHonestly } from "../honest/assess.js";
import type { Context, Protocol } from "../honest/protocol.js";
import { replayStudy } from "../replay/replay.js";
import { scoredRows } from "../replay/runs.js";
import {
  ALL_FEATURES,
  ENRON_STUDY,
  FAIR_FEATURES,
  FROM_LABEL,
  NOT_PEOPLE,
} from "./enron-replay.js";
import { inNameOrder, withAnyValue } from "./rows.js";
import type { Study } from "./study.js";

export interface Repeats {
  readonly splits: number;
  readonly shuffles: number;
  /** How many times the people are dealt into folds for the ranking. */
  readonly draws: number;
}

const FULL: Repeats = { splits: 1000, shuffles: 39, draws: 40 };
/** The firm is a first look at the report, so it should be quick. */
const QUICK: Repeats = { splits: 100, shuffles: 19, draws: 10 };

function candidates(seed: number): Record<string, Classifier> {
  const zeros = imputer({ strategy: "constant", fillValue: 0, keepEmptyFeatures: true });
  const classWeight = "balanced";
  return Object.fromEntries([
    ...[3, 5].map((k) => [
      `naive Bayes on the best ${k} features`,
      pipeline(zeros, selectKBest({ k }), gaussianNB()),
    ]),
    ...[0.03, 0.3, 3].map((C) => [
      `balanced logistic regression (C = ${C})`,
      pipeline(zeros, signedLog(), standardScaler(), logisticRegression({ C, classWeight })),
    ]),
    ...[2, 3].map((maxDepth) => [
      `balanced decision tree of depth ${maxDepth}`,
      pipeline(zeros, decisionTree({ criterion: "entropy", maxDepth, classWeight, seed })),
    ]),
  ]);
}

function protocol(
  { splits, shuffles, draws }: Repeats,
  { folds: nSplits = splits, seed }: Settings,
): Protocol {
  const random = new Random(seed);
  const shuffled = (nSplits: number, seed: number): Splitter =>
    stratifiedKFold({ nSplits, shuffle: true, seed });
  return {
    candidates: candidates(seed),
    outer: stratifiedShuffleSplit({ nSplits, testSize: 0.1, seed }),
    inner: shuffled(4, seed),
    ranking: Array.from({ length: draws }, () =>
      shuffled(10, Math.floor(random.uniform() * 2 ** 32)),
    ),
    control: { cv: shuffled(5, seed), shuffles },
  };
}

export function contextOf(input: ReportInput, settings: Settings, effort = FULL): Context {
  const { metric = "f2" } = settings;
  if (!isMetricName(metric)) {
    throw new SepalError(
      "invalid-option",
      `For the study, --metric takes ${Object.keys(METRIC_TITLES).join(", ")}.`,
    );
  }
  const sought = { positive: true, negative: false } as const;
  return {
    ...settings,
    ...sought,
    input,
    protocol: protocol(effort, settings),
    metric,
    metrics: metricsFor(true),
  };
}

function inputOf(
  table: Table<EnronRow>,
  { title, ...rest }: Pick<ReportInput, "source" | "notes"> & { title: string },
  study: Study,
  effort: Repeats,
): ReportInput {
  const names = table.column("name");
  const people = inNameOrder(names, NOT_PEOPLE);
  const rows = withAnyValue(table, people, ALL_FEATURES);
  const removed = [...names.keys()].filter((row) => !rows.includes(row));
  const input: ReportInput = {
    ...rest,
    about: {
      title,
      task: "twoClasses",
      rankingTitle: "Which people?",
      rankingCaution:
        "A score is not evidence of wrongdoing, nor a finding about any one person. It says only that the figures resemble those of the known persons of interest.",
      isFictional: !study.isPublished,
      rowNoun: ["person", "people"],
      positiveNoun: ["person of interest", "persons of interest"],
      target: "poi",
      positive: true,
      negative: false,
    },
    table,
    names,
    labels: table.column("poi"),
    rows,
    removed: new Map(
      removed.map((row) => [row, people.includes(row) ? "has no value" : "not a person"]),
    ),
    features: FAIR_FEATURES,
    leftOut: new Map([
      ["name", "an id or a name"],
      ["email_address", "an id or a name"],
      ...FROM_LABEL.map((name) => [name, "counted from who is a person of interest"] as const),
    ]),
    sums: { total_payments: enronColumns.payments, total_stock_value: enronColumns.stock },
    scatter: ["salary", "bonus"],
    async assess(settings) {
      const context = contextOf(input, settings, effort);
      const supplement = await replayStudy(context, study);
      return { ...(await assessHonestly(context, scoredRows(input, study))), supplement };
    },
  };
  return input;
}

export function enronInput(
  { table, path, sha256, credit, isOriginal }: EnronData,
  effort = FULL,
): ReportInput {
  checkFinite(table.columns);
  const copy =
    "This file is not the original pickle, so its figures may differ from the published.";
  const described = {
    title: "Persons of interest at Enron",
    source: { file: basename(path), sha256, credit },
    notes: [...table.warningParts.map(withFlags), ...(isOriginal ? [] : [copy])],
  };
  return inputOf(table, described, { ...ENRON_STUDY, isPublished: true }, effort);
}

export function firmInput(effort = QUICK, study: Study = ENRON_STUDY): ReportInput {
  const credit = "The firm is generated by Sepal, in the shape of the Enron table.";
  const described = {
    title: "Persons of interest at a fictional firm",
    source: { file: null, sha256: null, credit },
    notes: [],
  };
  return inputOf(makeFictionalFirm(), described, { ...study, isPublished: false }, effort);
}
