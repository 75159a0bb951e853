// The models that scripts/fixtures/imported_models.py had LightGBM and XGBoost write.
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Cell } from "@sepal/linalg";
import type { ImportOptions } from "@sepal/models/import";
import { fixture } from "../../../testing/index.js";

const FOLDER = new URL("fixtures/import/", import.meta.url);

export interface ImportCase {
  readonly file: string;
  readonly options: ImportOptions;
  /** Records where the model was trained on a data frame, and otherwise arrays. */
  readonly rows: Record<string, Cell>[] | Cell[][];
  /** For each row: a value, the probability of class 1, or each class's probability. */
  readonly predictions: number[] | number[][];
  /** For each row and each score in turn: the columns' contributions, and then the base. */
  readonly contributions: number[][];
}

export function bytesOf(file: string): Buffer {
  return readFileSync(new URL(file, FOLDER));
}

export const importCases: ImportCase[] = readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".case.json"))
  .flatMap((name) => {
    const { files, names, rows, ...rest } = fixture(import.meta.url, `import/${name.slice(0, -5)}`);
    const toRecord = (row: Cell[]): object =>
      Object.fromEntries(row.map((cell, col) => [names[col], cell]));
    return files.map((file: string) => ({
      file: `${dirname(name)}/${file}`,
      rows: names ? rows.map(toRecord) : rows,
      ...rest,
    }));
  });
