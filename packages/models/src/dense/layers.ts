// A network's parameters as users see them.

export interface FittedLayer {
  /** A row for each unit, with a weight for each of its inputs. */
  readonly weights: number[][];
  readonly biases: number[];
}

export function toLayers(sizes: readonly number[], parameters: Float64Array): FittedLayer[] {
  let at = 0;
  return sizes.slice(1).map((units, layer) => {
    const weights: number[][] = [];
    const biases: number[] = [];
    for (let unit = 0; unit < units; unit++) {
      weights.push(Array.from(parameters.subarray(at, at + sizes[layer])));
      at += sizes[layer];
      biases.push(parameters[at++]);
    }
    return { weights, biases };
  });
}
