import type { Column } from "@sepal/linalg";
import { Table } from "../table/table.js";
import * as breastCancer from "./breast-cancer.data.js";
import * as diabetes from "./diabetes.data.js";
import * as digits from "./digits.data.js";
import * as iris from "./iris.data.js";
import * as wine from "./wine.data.js";

type Measures<Names extends readonly string[]> = Record<Names[number], number>;

export type IrisRow = Measures<typeof iris.features> & { species: (typeof iris.labels)[number] };
export type WineRow = Measures<typeof wine.features> & { cultivar: (typeof wine.labels)[number] };
export type BreastCancerRow = Measures<typeof breastCancer.features> & {
  diagnosis: (typeof breastCancer.labels)[number];
};
export type DiabetesRow = Measures<typeof diabetes.features> & { progression: number };
export type DigitsRow = Measures<typeof digits.features> & { digit: number };

/** Fisher's irises: 150 flowers, 4 measurements in centimetres, 3 species. */
export function loadIris(): Table<IrisRow> {
  return unpack([...iris.features, "species"], decimals(iris.cells), iris.labels);
}

/** Forina's chemical analyses of Italian wines: 178 wines, 13 measurements, 3 cultivars. */
export function loadWine(): Table<WineRow> {
  return unpack([...wine.features, "cultivar"], decimals(wine.cells), wine.labels);
}

/** Wolberg, Street and Mangasarian's Wisconsin biopsies: 569 masses, 30 measurements, 2 diagnoses. */
export function loadBreastCancer(): Table<BreastCancerRow> {
  const { features, cells, labels } = breastCancer;
  return unpack([...features, "diagnosis"], decimals(cells), labels);
}

/** Alpaydin's handwritten digits: 1,797 images of 8×8 pixels from 0 to 16, 10 digits. */
export function loadDigits(): Table<DigitsRow> {
  const zero = "a".charCodeAt(0);
  const cells = new Float64Array(digits.cells.length);
  for (let i = 0; i < cells.length; i++) cells[i] = digits.cells.charCodeAt(i) - zero;
  return unpack([...digits.features, "digit"], cells);
}

/** Efron and others' diabetes study: 442 patients, 10 measurements, and a number to predict. */
export function loadDiabetes(): Table<DiabetesRow> {
  return unpack([...diabetes.features, "progression"], decimals(diabetes.cells));
}

function decimals(text: string): Float64Array {
  return new Float64Array(text.split(",").map(Number));
}

/** `cells` holds one column after another. With `labels`, the last column indexes them. */
function unpack<Row extends object>(
  names: readonly string[],
  cells: Float64Array,
  labels?: readonly string[],
): Table<Row> {
  const rowCount = cells.length / names.length;
  const columns = names.map((name, j): Column => {
    const values = cells.slice(j * rowCount, (j + 1) * rowCount);
    return labels && j === names.length - 1
      ? { name, kind: "string", values, categories: [...labels] }
      : { name, kind: "number", values };
  });
  return new Table({ rowCount, columns });
}
