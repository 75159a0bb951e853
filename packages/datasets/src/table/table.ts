import {
  type Cell,
  type Column,
  cellOf,
  checkTableSize,
  columnFromCells,
  columnFromRecords,
  type Frame,
  findColumns,
  formatMessage,
  type Matrix,
  type Message,
  recordKeys,
  SepalError,
  show,
} from "@sepal/linalg";
import { cellsOf, fillMissing, labelsOf, matrixOf, sortedRows, takeRows } from "./columns.js";
import { type ColumnSummary, summarise } from "./describe.js";
import type { AnyRow, ColumnName, Filled, LabelOf, Stored, StoredRow, WithColumn } from "./row.js";
import { writeCsv } from "./write-csv.js";

export interface TableNotes {
  /** What a reader inferred or left out. */
  readonly warnings?: readonly (Message | string)[];
  /** False where the names were made up because the file had none. */
  readonly hasHeader?: boolean;
}

export interface SortOptions {
  /**
   * Largest first. Missing values come last either way.
   * @default false
   */
  readonly descending?: boolean;
}

/**
 * Named columns of equal length. No method changes a table: each gives a new one, which shares the
 * columns that it keeps. Names match exactly or, failing that, whatever their case and outer spaces.
 */
export class Table<Row extends object = AnyRow> implements Frame {
  readonly rowCount: number;
  readonly columns: readonly Column[];
  readonly columnNames: readonly string[];
  /** What the reader inferred or left out, such as a title above the header. */
  readonly warnings: readonly string[];
  /** Each of `warnings`, with the options that it names as data. */
  readonly warningParts: readonly Message[];
  /** False if the file had no header, so that the columns are `column1`, `column2` and so on. */
  readonly hasHeader: boolean;

  /** Wraps the columns of a frame without copying their values. */
  constructor({ rowCount, columns }: Frame, { warnings = [], hasHeader = true }: TableNotes = {}) {
    checkTableSize(rowCount, columns.length, "The table");
    checkColumns(columns, rowCount);
    this.rowCount = rowCount;
    this.columns = Object.freeze([...columns]);
    this.columnNames = Object.freeze(columns.map((column) => column.name));
    this.warnings = Object.freeze(warnings.map((warning) => formatMessage(warning)));
    this.warningParts = Object.freeze(warnings.map((warning) => [warning].flat()));
    this.hasHeader = hasHeader;
    Object.freeze(this);
  }

  /** One column for each key that any record has. `null`, `undefined` and NaN are missing values. */
  static fromRecords<Row extends { readonly [Name in keyof Row]: Cell }>(
    records: readonly Row[],
  ): Table<StoredRow<Row>> {
    if (!Array.isArray(records)) {
      throw new SepalError(
        "invalid-input",
        `Table.fromRecords needs an array of records, not ${show(records)}.`,
      );
    }
    const names = recordKeys(records);
    checkTableSize(records.length, names.length, "The table");
    const columns = names.map((name) => columnFromRecords(records, name));
    return new Table({ rowCount: records.length, columns });
  }

  /** The cells of one column, with `null` for a missing value. */
  column<Name extends ColumnName<Row>>(name: Name): Row[Name][] {
    return cellsOf(this.#find([name])[0]) as Row[Name][];
  }

  /** The labels in `target`, and the other columns as features. A missing label is refused. */
  xy<Name extends ColumnName<Row>>(
    target: Name,
  ): { X: Table<string extends keyof Row ? Row : Omit<Row, Name>>; y: LabelOf<Row[Name]>[] } {
    return { X: this.drop(target), y: labelsOf(this.#find([target])[0]) as LabelOf<Row[Name]>[] };
  }

  /** The named columns, in the order given. */
  select<Name extends ColumnName<Row>>(...names: readonly Name[]): Table<Pick<Row, Name>> {
    return this.#with(this.#find(names));
  }

  /** All but the named columns. */
  drop<Name extends ColumnName<Row>>(
    ...names: readonly Name[]
  ): Table<string extends keyof Row ? Row : Omit<Row, Name>> {
    const dropped = new Set(this.#find(names));
    return this.#with(this.columns.filter((column) => !dropped.has(column)));
  }

  /** The rows at these indices, in the order given. An index may repeat. */
  take(indices: ArrayLike<number>): Table<Row> {
    return this.#derived(takeRows(this, indices));
  }

  /** The rows for which `keep` is true. */
  filter(keep: (row: Row, index: number) => boolean): Table<Row> {
    const kept: number[] = [];
    for (let i = 0; i < this.rowCount; i++) if (keep(this.#record(i), i)) kept.push(i);
    return this.take(kept);
  }

  /** Adds a column computed from each row, or replaces the column of exactly that name. */
  derive<Name extends string, T extends Cell>(
    name: Name,
    compute: (row: Row, index: number) => T,
  ): Table<WithColumn<Row, Name, Stored<T>>> {
    const derived = columnFromCells(name, this.rowCount, (i) => compute(this.#record(i), i));
    const at = this.columnNames.indexOf(name);
    return this.#with(at < 0 ? [...this.columns, derived] : this.columns.with(at, derived));
  }

  /** Rows in order of one column or several. Text is ordered by code point; ties keep their order. */
  sort(
    by: ColumnName<Row> | readonly ColumnName<Row>[],
    { descending = false }: SortOptions = {},
  ): Table<Row> {
    const keys = this.#find(typeof by === "string" ? [by] : by);
    return this.take(sortedRows(keys, this.rowCount, descending));
  }

  /**
   * Puts `value` where one is missing in the named columns, or in all of its kind. To fill with a
   * mean or a median, use an imputer in a pipeline, which learns from training rows only.
   */
  fill<Name extends ColumnName<Row> = never>(
    value: number | boolean | Date | string,
    names?: readonly Name[],
  ): Table<Filled<Row, Name>> {
    return this.#with(fillMissing(this.columns, value, names && this.#find(names)));
  }

  /** Counts and statistics for each column. */
  describe(): ColumnSummary[] {
    return this.columns.map(summarise);
  }

  toRecords(): Row[] {
    return Array.from({ length: this.rowCount }, (_, i) => this.#record(i));
  }

  /** Missing is NaN, a boolean 0 or 1, and a date milliseconds since 1970. Text is refused. */
  toMatrix(): Matrix {
    return matrixOf(this);
  }

  /** CSV with a header. Text that a spreadsheet would run as a formula gets a leading `'`. */
  toCsv(): string {
    return writeCsv(this);
  }

  #find(names: readonly string[]): Column[] {
    const stray = names.findIndex((name) => typeof name !== "string");
    if (stray >= 0) {
      throw new SepalError("invalid-input", `A column's name is text, not ${show(names[stray])}.`);
    }
    return findColumns(this.columnNames, names).map((index) => this.columns[index]);
  }

  #with<Next extends object>(columns: readonly Column[]): Table<Next> {
    return this.#derived({ rowCount: this.rowCount, columns });
  }

  #derived<Next extends object>(frame: Frame): Table<Next> {
    return new Table(frame, { warnings: this.warningParts, hasHeader: this.hasHeader });
  }

  #record(index: number): Row {
    let record: AnyRow = {};
    for (const column of this.columns) {
      const cell = cellOf(column, column.values[index]);
      // Assigning to this name would set the prototype, and a computed key does not.
      if (column.name === "__proto__") record = { ...record, [column.name]: cell };
      else record[column.name] = cell;
    }
    return record as Row;
  }
}

function checkColumns(columns: readonly Column[], rowCount: number): void {
  const seen = new Set<string>();
  for (const { name, values } of columns) {
    if (seen.has(name)) {
      throw new SepalError("invalid-input", `Two columns are named ${show(name)}. Rename one.`);
    }
    if (values.length !== rowCount) {
      throw new SepalError(
        "shape-mismatch",
        `Column ${show(name)} has ${values.length} values, but the table has ${rowCount} rows.`,
      );
    }
    seen.add(name);
  }
}
