export { explainRow, planShap } from "./shap.as";
export { addLeaves } from "./walk.as";
