export { multiplyBlock } from "./block.as";
export { LANES } from "./panels.as";
