import type { Matrix } from "@sepal/linalg";

/** Turns each row of logits into probabilities, in place. */
export function softmaxRows(logits: Matrix): Matrix {
  const { cols, data } = logits;
  for (let start = 0; start < data.length; start += cols) {
    const end = start + cols;
    let largest = data[start];
    for (let cell = start + 1; cell < end; cell++) largest = Math.max(largest, data[cell]);
    let total = 0;
    for (let cell = start; cell < end; cell++) {
      // Comparing first saves an exponential, and keeps an infinite logit from becoming NaN.
      data[cell] = data[cell] === largest ? 1 : Math.exp(data[cell] - largest);
      total += data[cell];
    }
    for (let cell = start; cell < end; cell++) data[cell] /= total;
  }
  return logits;
}

/** Logits that are closer than this might round to the same probability. */
const CLEAR_LEAD = 1e-9;

/** Whether each row's largest logit is sure to give its one largest probability. */
export function haveClearLeads({ cols, data }: Matrix): boolean {
  let leaders = 0;
  for (let start = 0; start < data.length; start += cols) {
    let largest = data[start];
    for (let col = 1; col < cols; col++) largest = Math.max(largest, data[start + col]);
    for (let col = 0; col < cols; col++)
      leaders += Number(!(largest - data[start + col] > CLEAR_LEAD));
  }
  return leaders * cols === data.length;
}
