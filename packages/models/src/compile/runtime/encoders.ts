// Each encoder adds to a row what it makes of one cell.
import { SepalError, show } from "@sepal/linalg";
import { indexBins } from "../../boosting/categories.js";
import { type Coercion, coerce } from "../../boosting/coercion.js";
import type { Category } from "../../preprocess/categories.js";
import { type DatePart, partOfDate } from "../../preprocess/encode/date-part.js";
import { type TargetMeans, writeMeans } from "../../preprocess/encode/target-means.js";
import { type Vocabulary, weigherOf } from "../../preprocess/encode/term-weights.js";
import { addRow, type TextScore, writeScores } from "../../preprocess/encode/text.js";
import { scaledValue } from "../../preprocess/encode/values.js";
import { slotOfCategory } from "../../preprocess/one-hot.js";
import type { RowCell } from "../../tasks/answer/read-row.js";
import type { Stage } from "./stage.js";

export type CellEncoder = (cell: RowCell, row: RowCell[]) => void;

function categoryOf(cell: RowCell): Category {
  return Number.isNaN(cell) ? null : cell;
}

function addIndicators(row: RowCell[], width: number, slot: number): void {
  for (let at = 0; at < width; at++) row.push(Number(at === slot));
}

/** For the library's functions, which write into zeros. */
function writing(width: number, write: (cell: RowCell, zeros: Float64Array) => void): CellEncoder {
  return (cell, row) => {
    const values = new Float64Array(width);
    write(cell, values);
    for (const value of values) row.push(value);
  };
}

/** `cols` has the column that each encoder reads. */
export function encoded(
  cols: readonly number[],
  encoders: readonly CellEncoder[],
): Stage<RowCell, RowCell> {
  return (cells) => {
    const row: RowCell[] = [];
    for (let at = 0; at < cols.length; at++) encoders[at](cells[cols[at]], row);
    return row;
  };
}

export const unchanged: CellEncoder = (cell, row) => row.push(cell);

export const placeholder: CellEncoder = (_, row) => row.push(Number.NaN);

export function scaled(fill: number, centre: number, scale: number): CellEncoder {
  return (cell, row) => row.push(scaledValue(cell as number, fill, centre, scale));
}

export function indicators(categories: readonly Category[]): CellEncoder {
  return (cell, row) => addIndicators(row, categories.length, categories.indexOf(categoryOf(cell)));
}

export function oneHot(
  column: string,
  width: number,
  encoding: Parameters<typeof slotOfCategory>[0],
  options: Parameters<typeof slotOfCategory>[1],
): CellEncoder {
  return (cell, row) => {
    const value = categoryOf(cell);
    const slot = slotOfCategory(encoding, options, value);
    if (slot !== undefined) return addIndicators(row, width, slot);
    throw new SepalError(
      "invalid-input",
      `oneHot did not see ${show(value)} in ${show(column)} in training.`,
      {
        columns: [column],
        value,
      },
    );
  };
}

export function datePart(part: DatePart, encode: CellEncoder): CellEncoder {
  return (cell, row) => encode(partOfDate(cell as number, part), row);
}

export function targetMeans(learned: Omit<TargetMeans, "names" | "smooth">): CellEncoder {
  const codes = new Map(learned.categories.map((category, code) => [category, code]));
  return writing(learned.scales.length, (cell, zeros) =>
    writeMeans(zeros, 0, codes.get(categoryOf(cell)) ?? codes.size, learned),
  );
}

export function textTerms(vocabulary: Vocabulary): CellEncoder {
  const weigh = weigherOf(vocabulary);
  return writing(vocabulary.terms.length, (cell, zeros) =>
    addRow(weigh(String(cell || "")), 1, zeros, 0),
  );
}

export function textScore(learned: TextScore): CellEncoder {
  const weigh = weigherOf(learned.vocabulary);
  return writing(learned.names.length, (cell, zeros) =>
    writeScores(zeros, 0, weigh(String(cell || "")), learned),
  );
}

/** The bin that boosted trees know a category by. A bin of one text is written as that text. */
export function binned(
  bins: readonly (string | readonly string[])[],
  unknown: number,
): CellEncoder {
  const byText = indexBins(bins.map((bin) => [bin].flat()));
  return (cell, row) => row.push(Number.isNaN(cell) ? cell : (byText.get(String(cell)) ?? unknown));
}

export function coerced(coercion: Coercion, encode: CellEncoder, missing?: number): CellEncoder {
  return (cell, row) =>
    encode(typeof cell === "string" ? cell : coerce(cell, coercion, missing), row);
}
