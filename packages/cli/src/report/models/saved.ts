// A saved model, on rows that it is taken not to have seen.
import { withProfile } from "@sepal/eval";
import type { Model, Predictor } from "@sepal/models";
import { changesIn } from "../../monitor/drift.js";
import { compareWithEstimate } from "../../monitor/expected.js";
import { trainingRowsWarning } from "../../monitor/training-rows.js";
import { TASKS } from "../../tasks/index.js";
import { atMost, labelledRows, sampleOf } from "../analysis/samples.js";
import type { Assessment, ReportInput, Settings } from "../input/input.js";
import { predictionsOf, predictRows } from "./predictions.js";

const PROFILED_ROWS = 5000;

export async function assessSaved(
  input: ReportInput,
  model: Predictor,
  file: string,
  { seed, pool, stage }: Settings,
): Promise<Assessment> {
  const labelled = labelledRows(input);
  const { X, y } = sampleOf(input, labelled);
  const answers = await stage("Predicting", (onProgress) =>
    TASKS[model.spec.task.name].predict(model, X, { pool, onProgress }),
  );
  const tested = predictionsOf(input, labelled, answers, (model as Model).classes);
  const unlabelled = input.rows.filter((row) => input.labels[row] === null);
  const others =
    unlabelled.length > 0 ? [await predictRows(input, model, unlabelled, { pool })] : [];
  const expected = compareWithEstimate(model, { target: input.about.target, X, y, ...answers });
  const drift = changesIn(model, sampleOf(input, input.rows).X);
  return {
    // Without a profile, this file says what is typical and what the model relies on.
    model: drift
      ? model
      : withProfile(model, sampleOf(input, atMost(input.rows, PROFILED_ROWS, seed)).X),
    tested,
    folds: [tested, ...others].map((part) => ({ ...part, model, draw: 0 })),
    basis: {
      model: `the one saved in ${file}`,
      metric: model.estimate?.metric ?? TASKS[model.spec.task.name].loss,
      description: [
        "Nothing was trained. The figures are the saved model's answers for this table.",
      ],
      splits: 0,
      time: null,
      laterRows: null,
      candidates: [],
      isInformed: false,
      isOrderOnly: false,
      cautions: trainingRowsWarning(model, X),
      warnings: [],
    },
    saved: { file, expected, drift },
  };
}
