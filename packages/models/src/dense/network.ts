import {
  HARD_SWISH,
  IDENTITY,
  LOGISTIC,
  PANEL_ROWS,
  RELU,
  SLOT_BYTES,
  TANH,
  type Workspace,
} from "./network.wasm.js";

/** The kernel's code for each activation. */
export const ACTIVATIONS = {
  relu: RELU,
  logistic: LOGISTIC,
  sigmoid: LOGISTIC,
  tanh: TANH,
  identity: IDENTITY,
  hardSwish: HARD_SWISH,
} as const;

const MAX_BLOCK_ROWS = 256;
/** Rows times parameters that take some milliseconds, and so may run between two pauses. */
const BLOCK_WORK = 2 ** 25;
/** What a row costs beyond its products, counted in parameters. */
const ROW_OVERHEAD = 64;

export interface Architecture {
  /** The number of inputs, then of units in each layer. */
  readonly sizes: readonly number[];
  readonly activation: keyof typeof ACTIVATIONS;
  /**
   * It decides the loss: cross-entropy, squared error for "identity", or Poisson deviance for
   * "exponential". A lone sigmoid gives the probability of the second of two classes.
   */
  readonly output: "softmax" | "sigmoid" | "identity" | "exponential";
  /** The share of a class's target that is spread evenly in training. */
  readonly smoothing?: number;
}

/** Two classes need one output, and a softmax over two logits is a sigmoid of their difference. */
export function softmaxOutput(classes: number): { units: number; output: Architecture["output"] } {
  return classes === 2 ? { units: 1, output: "sigmoid" } : { units: classes, output: "softmax" };
}

/** Layer after layer, each unit has a weight for each of its inputs and then a bias. */
export function parameterCount(sizes: readonly number[]): number {
  return sizes.reduce((sum, units, i) => (i > 0 ? sum + units * (sizes[i - 1] + 1) : 0), 0);
}

export function panelsFor(rows: number): number {
  return Math.ceil(rows / PANEL_ROWS);
}

/** The bytes of a panel of values, with the slot of ones that follows them. */
export function panelBytes(units: number): number {
  return (units + 1) * SLOT_BYTES;
}

interface Layer {
  readonly inputs: number;
  readonly units: number;
  /** Where its part starts, in bytes, among the parameters and in the gradient. */
  readonly offset: number;
  readonly values: number;
  readonly errors: number;
}

/** Dense layers in a workspace, which take a block of rows at a time. Fields are addresses. */
export class Network {
  readonly workspace: Workspace;
  /** How many parameters there are. */
  readonly size: number;
  /** The most rows that one call takes: a whole number of panels. */
  readonly blockRows: number;
  readonly parameters: number;
  readonly gradient: number;
  /** Panels of the last layer's sums. A loss turns logits into probabilities. */
  readonly outputs: number;
  readonly #layers: Layer[] = [];
  readonly #activation: number;
  readonly #output: Architecture["output"];
  readonly #smoothing: number;
  #work = 0;

  constructor(
    workspace: Workspace,
    { sizes, activation, output, smoothing = 0 }: Architecture,
    rows: number,
  ) {
    this.workspace = workspace;
    this.size = parameterCount(sizes);
    const panels = panelsFor(Math.min(rows, MAX_BLOCK_ROWS, BLOCK_WORK / this.size));
    this.blockRows = panels * PANEL_ROWS;
    this.parameters = workspace.allocate(8 * this.size);
    this.gradient = workspace.allocate(8 * this.size);
    this.#activation = ACTIVATIONS[activation];
    this.#output = output;
    this.#smoothing = smoothing;
    for (let i = 1, offset = 0; i < sizes.length; i++) {
      const [inputs, units] = [sizes[i - 1], sizes[i]];
      const values = this.allocateValues(units, panels);
      const errors = this.allocateValues(units, panels);
      this.#layers.push({ inputs, units, offset, values, errors });
      offset += 8 * units * (inputs + 1);
    }
    this.outputs = this.#layers[sizes.length - 2].values;
  }

  /** Room for panels of a layer's values, or of input rows. */
  allocateValues(units: number, panels = this.blockRows / PANEL_ROWS): number {
    const address = this.workspace.allocate(panels * panelBytes(units));
    this.workspace.exports.fillBiasSlots(address, units, panels, 1);
    return address;
  }

  setParameters(values: Float64Array): void {
    this.workspace.f64.set(values, this.parameters / 8);
  }

  readGradient(target: Float64Array): void {
    const { f64 } = this.workspace;
    for (let i = 0, from = this.gradient / 8; i < target.length; i++) target[i] = f64[from + i];
  }

  clearGradient(): void {
    this.workspace.f64.fill(0, this.gradient / 8, this.gradient / 8 + this.size);
  }

  /** Counts the work of some rows, and says whether enough was done for a routine to pause. */
  isDuePause(rows: number): boolean {
    this.#work += rows * (this.size + ROW_OVERHEAD);
    if (this.#work < BLOCK_WORK / 4) return false;
    this.#work = 0;
    return true;
  }

  forward(input: number, panels: number): void {
    const { exports } = this.workspace;
    let below = input;
    for (const { inputs, units, offset, values } of this.#layers) {
      exports.forward(this.parameters + offset, below, inputs, values, units, panels);
      if (values !== this.outputs) exports.activate(this.#activation, values, units, panels);
      below = values;
    }
  }

  /** The rows' summed loss. Its derivatives by the last layer's sums are left for `addLoss`. */
  loss(input: number, targets: number, panels: number, smoothing = this.#smoothing): number {
    const { exports } = this.workspace;
    const { values, errors, units } = this.#layers[this.#layers.length - 1];
    this.forward(input, panels);
    if (this.#output === "identity") return exports.squaredLoss(values, errors, targets, panels);
    if (this.#output === "exponential") return exports.poissonLoss(values, errors, targets, panels);
    const isSoftmax = this.#output === "softmax";
    const miss = smoothing / (isSoftmax ? units : 2);
    const lossOf = isSoftmax ? exports.softmaxLoss : exports.sigmoidLoss;
    return lossOf(values, errors, units, targets, panels, 1 - smoothing + miss, miss);
  }

  /** Back-propagation: adds the rows' gradients to `gradient`, and returns their summed loss. */
  addLoss(input: number, targets: number, panels: number): number {
    const { exports } = this.workspace;
    const layers = this.#layers;
    const loss = this.loss(input, targets, panels);
    for (let i = layers.length - 1; i >= 0; i--) {
      const { inputs, units, offset, errors } = layers[i];
      const below = i > 0 ? layers[i - 1].values : input;
      exports.addGradient(this.gradient + offset, below, inputs, errors, units, panels);
      if (i === 0) break;
      const errorsBelow = layers[i - 1].errors;
      exports.backward(this.parameters + offset, errors, units, errorsBelow, inputs, panels);
      exports.applySlopes(this.#activation, below, errorsBelow, inputs, panels);
    }
    return loss;
  }

  /** Turns the summed loss and gradient of rows of this weight into means with an L2 penalty. */
  finishLoss(loss: number, weight: number, alpha: number): number {
    let squares = 0;
    for (const { inputs, units, offset } of this.#layers) {
      squares += this.workspace.exports.finishGradient(
        this.gradient + offset,
        this.parameters + offset,
        inputs,
        units,
        alpha,
        1 / weight,
      );
    }
    return (loss + (alpha * squares) / 2) / weight;
  }

  /** Room for a block's outputs as rows of `width`. Columns before the units' own stay 0. */
  allocateRows(width: number): number {
    return this.workspace.allocateZeros(8 * this.blockRows * width);
  }

  /** Runs `forward`, and writes the outputs to rows from `allocateRows`. */
  forwardToRows(input: number, panels: number, rows: number, width: number): void {
    const { units } = this.#layers[this.#layers.length - 1];
    this.forward(input, panels);
    this.workspace.exports.unpackRows(rows, width, this.outputs, units, panels);
  }
}
