import * as models from "@sepal/models";
import { blended, calibrated, conformal } from "@sepal/models/internal";

export const stacked = {
  blended: blended({
    members: [models.gaussianNB(), models.decisionTree({ maxDepth: 3 }), models.kNeighbors()],
    weights: [0.5, 0.25, 0.25],
  }),
  calibrated: calibrated({
    estimator: models.logisticRegression(),
    map: { method: "temperature", temperature: 1.5, floor: 1e-6 },
  }),
  "conformal baseline": conformal({
    estimator: models.baselineRegressor(),
    errors: { spread: null, leastSpread: 0.5, scores: [1, 2, 3], count: 30, isNonNegative: true },
  }),
};
