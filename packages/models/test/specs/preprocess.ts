import * as models from "@sepal/models";

export const preprocess = {
  autoPrepare: models.autoPrepare(),
  "autoPrepare, standardising": models.autoPrepare({ standardize: true }),
  affine: models.affine({ scale: 3, offset: -1 }),
  clipToRange: models.clipToRange({ margin: 0.5 }),
  dateParts: models.dateParts(),
  imputer: models.imputer(),
  minMaxScaler: models.minMaxScaler(),
  oneHot: models.oneHot({ handleUnknown: "ignore", maxCategories: 4 }),
  projections: models.projections(),
  selectKBest: models.selectKBest({ k: 2 }),
  signedLog: models.signedLog(),
  standardScaler: models.standardScaler(),
  targetEncoder: models.targetEncoder(),
  textFeatures: models.textFeatures(),
};
