import * as models from "@sepal/models";

export const compose = {
  pipeline: models.pipeline(models.affine({ scale: 2 }), models.gaussianNB()),
  thresholded: models.thresholded({ estimator: models.gaussianNB(), threshold: 0.3, positive: 1 }),
  columns: models.columns(
    [
      { select: [2, 0], apply: models.standardScaler() },
      { select: [0], apply: models.signedLog() },
    ],
    { remainder: "passthrough" },
  ),
  chain: models.pipeline(models.affine({ scale: 2 }), models.affine({ offset: 1 })),
};
