import { outcomeOfNumbers, rmse } from "../metrics/errors.js";
import { kFold } from "../split/k-fold.js";
import type { Evaluation } from "./evaluation.js";

export const regression: Evaluation = {
  needs: ["numbers", "answers"],
  metric: rmse,
  loss: rmse,
  splitter: kFold,
  publish: ({ truth, predicted, weights }) => ({
    truth: [...truth],
    predicted: [...predicted],
    sampleWeight: weights,
  }),
  read: ({ truth, predicted, sampleWeight }) =>
    outcomeOfNumbers(truth, predicted, { sampleWeight }),
  unseen: () => [],
};
