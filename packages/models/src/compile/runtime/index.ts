// All that a compiled model can call. It never runs here: the build cuts it, and what it imports,
// into the declarations of `../source.generated.ts`, and a module gets those that it needs.
export { logDensities } from "../../bayes/gaussian-nb.js";
export { linearContributions } from "../../linear/linear-model.js";
export { logitContributions } from "../../linear/logistic-regression.js";
export { answerer, labelDecision, valueDecision } from "../../tasks/answer/answer.js";
export { rowReader } from "../../tasks/answer/read-row.js";
export { againstTypical } from "../../tasks/answer/reasons.js";
export { constantContributions } from "../../tasks/attribution.js";
export * from "./dense.js";
export * from "./encoders.js";
export * from "./explain.js";
export * from "./models.js";
export * from "./numbers.js";
export * from "./stage.js";
export * from "./stand-ins.js";
export * from "./steps.js";
export * from "./tree-shap.js";
export * from "./trees.js";
