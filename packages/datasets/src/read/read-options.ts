import type { ColumnKind, Schema } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";

const FORMATS = ["csv", "xlsx", "parquet", "arrow", "json", "jsonl", "arff", "pickle"] as const;

export type Format = (typeof FORMATS)[number];

export interface ReadOptions {
  /**
   * "csv" covers any delimiter. Gzip is always undone first.
   * @default by the content and the file's extension
   */
  readonly format?: Format;
  /**
   * A label that `TextDecoder` knows, such as "windows-1252" or "utf-16le".
   * @default "utf-8"
   */
  readonly encoding?: string;
  /**
   * The character between the cells of a CSV file. " " stands for any run of spaces.
   * @default comma, semicolon, tab, bar or spaces, by the first lines
   */
  readonly delimiter?: string;
  /**
   * The character around quoted cells of a CSV file, or false if no cell is quoted.
   * @default '"', or "'" if every name in the header is in those
   */
  readonly quote?: string | false;
  /**
   * The line of a CSV file or row of a sheet that names the columns, counting from 1. `true` is
   * the first that is not empty, and `false` means that there is none.
   * @default by the first lines
   */
  readonly header?: boolean | number;
  /**
   * Lines of a CSV file or rows of a sheet to leave out, counting from 1.
   * @default []
   */
  readonly skipLines?: readonly number[];
  /**
   * The sheet of a workbook, by name or by position from 1.
   * @default the first that holds a table, passing over a cover sheet
   */
  readonly sheet?: string | number;
  /**
   * The decimal mark. The other of the two may group thousands.
   * @default by the numbers in the file
   */
  readonly decimal?: "." | ",";
  /**
   * How to read a date such as 01/02/2024: day first or month first.
   * @default by the dates in the file
   */
  readonly dateOrder?: "dmy" | "mdy";
  /**
   * Further texts that mark a missing value, such as "unknown" or "-999".
   * @default []
   */
  readonly missing?: readonly string[];
  /**
   * Whether NA, N/A, NaN, null, ? and the like mark a missing value. An empty cell always does.
   * @default true, except for NA where it is plainly a code
   */
  readonly usualMissing?: boolean;
  /**
   * What columns hold, by name, whatever its case and outer spaces. A name that the file lacks is
   * ignored.
   * @default by the cells of each column
   */
  readonly kinds?: Readonly<Record<string, ColumnKind>>;
  /**
   * The only columns to read, named as for `kinds`. What the others hold cannot cause an error. If
   * the file has none of them, as when it has no header, all are read.
   * @default all
   */
  readonly columns?: readonly string[];
  /**
   * A fitted model. Its columns are read as they were in training, unless the file proves another
   * decimal mark or date order. No cell of any other column is refused. Other options override it.
   * @default none
   */
  readonly like?: { readonly schema: Schema };
}

const POSITION = rules.integer(1);
const CHARACTER = rules.rule<string>(
  "one character",
  (value) => typeof value === "string" && /^[^\r\n]$/.test(value),
);

export const READ_RULES = {
  format: rules.oneOf(...FORMATS),
  encoding: rules.text(),
  delimiter: CHARACTER,
  quote: rules.either(CHARACTER, rules.oneOf(false)),
  header: rules.either(rules.flag(), POSITION),
  skipLines: rules.listOf(POSITION),
  sheet: rules.either(rules.text(), POSITION),
  decimal: rules.oneOf(".", ","),
  dateOrder: rules.oneOf("dmy", "mdy"),
  missing: rules.listOf(rules.text()),
  columns: rules.listOf(rules.text()),
  like: rules.rule<{ schema: Schema }>("a fitted model", (model) =>
    Array.isArray(Object(model).schema?.columns),
  ),
  usualMissing: rules.flag(),
  kinds: rules.mapOf(rules.oneOf("number", "boolean", "date", "string")),
};
