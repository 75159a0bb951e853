import type { Predictor } from "@sepal/models";
import { sketchRows, withMetadata } from "@sepal/models/internal";
import type { TrainFlags } from "../flags/flags.js";
import type { Goal } from "./goal.js";
import type { Trained } from "./trained.js";

/** The model, with what `test` needs to know of its training table. */
export function withTrainingMetadata(
  { model, problem, target: { name, kind, notation } }: Trained,
  { key, metrics }: Goal,
  { cost }: TrainFlags,
): Predictor {
  const { estimate } = model;
  const positive = key === undefined ? null : metrics[key].positive;
  return withMetadata(model, {
    estimate: estimate && {
      ...estimate,
      metric: key ?? estimate.metric,
      ...(positive !== null && { positive }),
      ...(cost && { cost }),
    },
    target: { name, kind, ...(notation && { notation }) },
    rowSketch: sketchRows(model, problem.X),
  });
}
