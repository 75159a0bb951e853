export { multiplyBlock, PANEL_COLS } from "./block.as";
