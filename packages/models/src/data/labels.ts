import { checkLimit, compareText, limits, SepalError, show } from "@sepal/linalg";
import { countLabelCodes } from "#passes";

/** A class label. The labels of one problem are all of one type. */
export type Label = string | number | boolean;

export interface EncodedLabels<L extends Label = Label> {
  /** The distinct labels, sorted. */
  readonly classes: readonly L[];
  /** Each row's index into `classes`. */
  readonly labels: Int32Array;
}

/** Whole numbers below this power of two are looked up by index, which is quicker than a map. */
const SMALL_LABELS = 16;

export const USE_REGRESSION =
  "To predict a number, use a regressor such as gradientBoostingRegressor(). If the values are classes, pass them as strings.";

/** Numbers in numeric order, text by code point, and false before true. */
export function compareLabels(a: Label, b: Label): number {
  return typeof a === "string" ? compareText(a, b as string) : Number(a) - Number(b);
}

function checkLabel(label: unknown, row: number, first: unknown, name: string): void {
  const found = `${name} has ${show(label)} at row index ${row}`;
  const type = typeof label;
  if (label === null || label === undefined || Number.isNaN(label)) {
    throw new SepalError("invalid-input", `${found}. Leave out the rows that have no label.`);
  }
  if (type !== "string" && type !== "number" && type !== "boolean") {
    throw new SepalError("invalid-input", `${found}. A label is a string, number or boolean.`);
  }
  if (type !== typeof first) {
    throw new SepalError(
      "invalid-input",
      `${found}, a mix of ${typeof first} and ${type} labels. Use one type for all.`,
    );
  }
  if (type === "number" && !Number.isInteger(label)) {
    throw new SepalError(
      "invalid-input",
      `${found}, so it looks continuous, and a classifier needs classes. ${USE_REGRESSION}`,
    );
  }
}

/** Checks labels and numbers them in sorted order. `name` is what messages call them. */
export function encodeLabels<L extends Label>(y: ArrayLike<L>, name = "y"): EncodedLabels<L> {
  if (!Array.isArray(y) && !ArrayBuffer.isView(y)) {
    throw new SepalError("invalid-input", `${name} must be an array of labels, not ${show(y)}.`);
  }
  const codes = Array.from({ length: countLabelCodes(y) }, (_, code) => code as L);
  if (codes.length > 0) {
    return { classes: Object.freeze(codes), labels: new Int32Array(y as ArrayLike<number>) };
  }
  const labels = new Int32Array(y.length);
  const seen = new Map<L, number>();
  const smallCodes = new Int32Array(SMALL_LABELS).fill(-1);
  for (let row = 0; row < labels.length; row++) {
    const label = y[row];
    const isSmall = typeof label === "number" && (label & (SMALL_LABELS - 1)) === label;
    let code = isSmall ? smallCodes[label] : (seen.get(label) ?? -1);
    if (code < 0) {
      checkLabel(label, row, y[0], name);
      code = seen.size;
      seen.set(label, code);
      if (isSmall) smallCodes[label] = code;
      if (code === limits.classes) {
        const guess = typeof label === "number" ? "continuous" : "like an id or free text";
        checkLimit("classes", code + 1, `${name} looks ${guess}: by row index ${row} it`);
      }
    }
    labels[row] = code;
  }
  const classes = [...seen.keys()].sort(compareLabels);
  const sortedCodes = new Int32Array(classes.length);
  classes.forEach((label, index) => {
    sortedCodes[seen.get(label) as number] = index;
  });
  for (let row = 0; row < labels.length; row++) labels[row] = sortedCodes[labels[row]];
  return { classes: Object.freeze(classes), labels };
}
