import { type Column, type ColumnSchema, cellOf, SepalError, show } from "@sepal/linalg";
import { convertValue, inUnitOf, remedyFor, textConverter } from "@sepal/linalg/cells";

const textConverters = new WeakMap<ColumnSchema, ReturnType<typeof textConverter>>();

/** Whether any number is what it seems in this column. */
export function takesAnyNumber({ kind = "number", notation }: ColumnSchema): boolean {
  return kind === "number" && !notation?.missing && !notation?.largestFraction;
}

/** Converts the cells that one call gives for one of a model's columns. */
export class ColumnConverter {
  /** For text, what the codes that were given out stand for. */
  readonly categories: string[] = [];
  readonly #column: ColumnSchema;
  /** How a message names the column. */
  readonly #describe: () => string;
  readonly #codes = new Map<string, number>();
  readonly #converted = new Map<string, number>();

  constructor(column: ColumnSchema, describe: () => string) {
    this.#column = column;
    this.#describe = describe;
  }

  /** The number that stands for a cell. */
  convert(cell: unknown, row: number): number {
    if (typeof cell !== "string") return this.#convert(cell, row);
    let value = this.#converted.get(cell);
    if (value === undefined) {
      value = this.#convert(cell, row);
      this.#converted.set(cell, value);
    }
    return value;
  }

  /** The numbers that stand for a table's column. They may be its own. */
  convertAll(given: Column): Float64Array {
    const column = this.#column;
    const { kind, values, categories, notation } = given;
    if (categories) {
      // Text is never refused, so all of it can be converted, and as a rule it keeps its codes.
      const keepsCodes =
        column.kind === "string" &&
        categories.length <= values.length &&
        categories.every((text, code) => this.#convert(text, 0) === code);
      if (keepsCodes) return values;
      const byCode = new Array<number | undefined>(categories.length);
      const converted = values.slice();
      for (let row = 0; row < values.length; row++) {
        if (Number.isNaN(values[row])) continue;
        const code = values[row] | 0;
        converted[row] = byCode[code] ??= this.#convert(categories[code], row);
      }
      return converted;
    }
    if (kind !== column.kind)
      return values.map((value, row) => this.#convert(cellOf(given, value), row));
    if (kind !== "number") return values;
    if (notation?.presumed && column.notation?.decimal === ",") {
      throw new SepalError(
        "invalid-input",
        `The model was fitted on decimal commas in ${this.#describe()}, but this table was read as if 1.234 had a decimal point. Read it with readTable(file, { like: model }).`,
        { columns: [column.name] },
      );
    }
    // A table whose unit the model does not know may be the one that its records came from.
    const unit = column.notation?.unit && notation?.unit;
    if (!unit)
      return takesAnyNumber(column)
        ? values
        : values.map((value, row) => this.#convert(value, row));
    const inOwnUnit = { ...column, notation: { missing: column.notation?.missing } };
    return values.map((value, row) => {
      if (Number.isNaN(convertValue(value, inOwnUnit))) return Number.NaN;
      const converted = inUnitOf(column, value, unit);
      return Number.isNaN(converted) ? this.#refuse(`${value} ${unit}`, row) : converted;
    });
  }

  #convert(cell: unknown, row: number): number {
    const column = this.#column;
    if (column.kind !== "string") return convertValue(cell, column) ?? this.#refuse(cell, row);
    if (!textConverters.has(column)) textConverters.set(column, textConverter(column));
    const text = textConverters.get(column)?.(cell);
    if (text === undefined) return this.#refuse(cell, row);
    if (text === null) return Number.NaN;
    if (!this.#codes.has(text)) this.#codes.set(text, this.categories.push(text) - 1);
    return this.#codes.get(text) as number;
  }

  #refuse(cell: unknown, row: number): never {
    const column = this.#column;
    throw new SepalError(
      "invalid-input",
      `The model was fitted on ${column.kind}s in ${this.#describe()}, but row index ${row} has ${show(cell)}. ${remedyFor(cell, column) ?? "Convert it"}, or use null for a missing value.`,
      { rows: [row], columns: [column.name], value: cell },
    );
  }
}
