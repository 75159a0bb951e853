export * from "./decompose/index.js";
export { add, divide, mapCells, multiply, type Operand, subtract } from "./elementwise.js";
export { type ErrorCode, type ErrorDetails, SepalError } from "./error.js";
export * from "./frame/index.js";
export { checkLimit, checkTableSize, limits } from "./limits.js";
export { Matrix, type MatrixData, rowLength } from "./matrix.js";
export { formatMessage, type Message, message, type OptionMention } from "./message.js";
export { type Factor, productSteps } from "./product/blocks.js";
export { type MatmulOptions, matmul } from "./product/matmul.js";
export { type ChoiceOptions, Random } from "./random.js";
export { columnRanks, denseRanks, sortedValues } from "./rank/ranks.js";
export {
  type Axis,
  argMax,
  argMin,
  max,
  mean,
  min,
  type Reduction,
  sum,
  variance,
} from "./reduce.js";
export { selectColumns, selectRows } from "./select.js";
export { compareText, printable, show, showList, showText } from "./text.js";
export { transpose } from "./transpose.js";
