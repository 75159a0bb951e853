export {
  CATEGORICAL,
  ENTRY_BYTES,
  fillSlots,
  GROUP_ROWS,
  NODE_BYTES,
  ROOT_BYTES,
} from "./packed.as";
export { explainRow, FRAME_BYTES, SETTINGS } from "./shap.as";
export { addLeaves } from "./walk.as";
