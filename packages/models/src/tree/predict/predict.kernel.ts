export { CATEGORICAL, ENTRY_BYTES, GROUP_ROWS, NODE_BYTES } from "./packed.as";
export { explainRow, FRAME_BYTES, SETTINGS } from "./shap.as";
export { addLeaves } from "./walk.as";
