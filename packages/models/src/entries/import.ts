// `@sepal/models/import`: models that LightGBM and XGBoost trained.
export { importModel, type ModelFile } from "../import/import-model.js";
export type { ImportOptions } from "../import/options.js";
