// The automatic model holds rows out as it chooses, so one fit gives both the model and its score.
import { foldsFor } from "@sepal/eval";
import { type LoadedProblem, withLaterRowsIfWorse } from "../input/problem.js";
import { TASKS } from "../tasks/index.js";
import { crossValidated, fit, type Trained, type Training } from "./trained.js";

export async function trainAutomatic(given: LoadedProblem, training: Training): Promise<Trained> {
  const { flags, chosen, goal, pool } = training;
  const loaded = await withLaterRowsIfWorse(given, pool);
  const { problem } = loaded;
  const task = TASKS[problem.task];
  const cv = problem.time && foldsFor(problem, { seed: flags.seed });
  const estimator = task.automatic({ ...chosen.automatic, cv });
  const model = await fit("Choosing a model", estimator, problem, pool);

  const validated = await crossValidated(problem, training);
  const { heldOut, estimate, leaderboard } = model;
  const { warnings, ...figures } = task.figures(model, {
    target: problem.target,
    y: heldOut.truth,
    predicted: heldOut.predicted,
    trainedOn: problem.y,
  });
  const { score, low, high, baseline } = estimate;
  const scores = {
    trainRows: problem.y.length,
    ...figures,
    estimate: { metric: goal.key ?? task.loss, score, low, high, baseline },
    leaderboard,
    cv: validated.cv,
  };
  return {
    ...loaded,
    model,
    scores,
    warnings: [...validated.warnings, ...warnings, ...model.warnings],
  };
}
