import type { Column, ColumnSchema } from "@sepal/linalg";
import {
  isMarker,
  isMissing,
  isMissingAmongValues,
  type Readings,
  readingsOf,
  remedyFor,
} from "@sepal/linalg/cells";
import { Codes } from "./codes.js";
import { type Context, type Sighting, STRAY_SHARE, strayError } from "./context.js";
import { ConventionFinder } from "./convention-finder.js";
import { areMidnights, LATEST_TIME } from "./counted-time.js";
import { type Expectation, schemaFor } from "./expectations.js";
import { NumberList } from "./number-list.js";
import { plainDate } from "./plain-date.js";
import { NO_MARK, plainNumber } from "./plain-number.js";
import {
  type Convention,
  type RawCell,
  type Reading,
  readAs,
  spellCell,
  type ValueKind,
} from "./read-cell.js";
import { Units } from "./units.js";

/** The conventions that the columns of a file show, for each kind. */
export type Proven = Record<ValueKind, ReadonlySet<Convention>>;

/** The character code of each convention's decimal mark. */
const MARKS = [0x2e, 0x2c];

/**
 * Reads cells as numbers, booleans or dates, without keeping their text. The first value sets the
 * kind, and cells of any other are counted. The caller stores what is read in `values`.
 */
export class ValueColumn {
  readonly values: NumberList;
  readonly codes = new Codes();
  kind: ValueKind | undefined;
  conventions: ConventionFinder | undefined;
  /** The decimal mark of plain numbers, or undefined if even those have to be looked at. */
  plainMark: number | undefined;
  /** How many cells were not of its kind. */
  words = 0;
  /** Whether it has a marker such as None, which among text would be a value. */
  hasWordForMissing = false;
  /** Whether the last text that was read need not be read again: it would give the same, and count for nothing. */
  isRepeatable = false;
  readonly #name: string;
  readonly #context: Context;
  readonly #expected: Expectation;
  /** What its cells are converted by, where nothing about them is left to guess. */
  readonly #schema: ColumnSchema | undefined;
  readonly #units = new Units();
  #firstWord: (Sighting & { remedy?: string }) | undefined;

  constructor(name: string, expected: Expectation, context: Context) {
    this.#name = name;
    this.#expected = expected;
    this.#context = context;
    this.#schema = schemaFor(name, expected, context.options);
    this.values = new NumberList(context.expectedRows);
    if (expected.kind && expected.kind !== "string") this.#begin(expected.kind);
  }

  /** The value of the cell that is `text` from `start` to `end`. */
  readText(text: string, start: number, end: number, line: number, row: number): number {
    if (end - start <= 2) this.codes.addShort(text, start, end, line, row);
    let value = Number.NaN;
    if (this.plainMark !== undefined) value = plainNumber(text, start, end, this.plainMark);
    else if (this.kind === "date") value = plainDate(text, start, end);
    this.isRepeatable = true;
    if (!Number.isNaN(value)) return value;
    const cell = text.slice(start, end).trim();
    return this.#schema
      ? this.#readKnown(this.#schema, cell, line, row)
      : this.#readWritten({ text: cell, line, row });
  }

  read(cell: RawCell, line: number, row: number): number {
    if (typeof cell === "string") return this.readText(cell, 0, cell.length, line, row);
    if (cell instanceof Date && this.kind === "date") return cell.getTime();
    if (this.#schema) return this.#readKnown(this.#schema, cell, line, row);
    if (typeof cell === "number" && !Number.isNaN(cell))
      return this.#readValue("number", cell, line, row);
    if (typeof cell === "boolean") return this.#readValue("boolean", Number(cell), line, row);
    if (typeof cell === "bigint" && Number.isSafeInteger(Number(cell))) {
      return this.#readValue("number", Number(cell), line, row);
    }
    return this.#readWritten({ text: spellCell(cell), line, row });
  }

  /** Takes a whole column as it is, unless its cells may have to be converted. */
  adopt(kind: ValueKind, values: Float64Array): boolean {
    if (this.#schema || (this.kind ?? kind) !== kind || values.every(Number.isNaN)) return false;
    if (!this.kind) this.#begin(kind);
    this.values.adopt(values);
    return true;
  }

  /** Whether the cells so far can be held only as text. */
  holdsText(): boolean {
    if (this.#expected.kind) return false;
    if (!this.kind) return this.hasWordForMissing;
    // Codes are whole numbers. Among fractions, 007 is just a number with padding.
    if (this.codes.first && !this.conventions?.proof) return true;
    return this.words > 0 && this.words > STRAY_SHARE * (this.values.countPresent() + this.words);
  }

  /** Whether `finish` might refuse it. */
  isDoubtful(): boolean {
    if (this.words > 0 || this.conventions?.isUnsettled) return true;
    return this.#units.isLackingAmong(this.values.countPresent());
  }

  finish(proven: Proven): Column {
    const { kind = "number" } = this;
    const name = this.#name;
    const context = this.#context;
    const { kind: declared, like } = this.#expected;
    const stray = this.#firstWord;
    if (stray) throw strayError(name, kind, stray, context, declared !== undefined, stray.remedy);
    let values = this.values.take();
    const settled = this.conventions?.resolve(name, values, proven[kind]);
    if (context.countsTime && !declared && kind === "number" && areMidnights(values)) {
      return { name, kind: "date", values };
    }
    const { options } = context;
    const { missing } = options;
    if (kind === "number" && missing?.length) {
      values = values.map((value) => (isMarker(value, missing) ? Number.NaN : value));
    }
    const { unit, largestFraction } = like?.notation ?? {};
    const units = unit
      ? { unit, ...(largestFraction && { largestFraction }) }
      : this.#units.finish(name, values, context);
    return { name, kind, values, notation: { ...settled, ...units } };
  }

  #begin(kind: ValueKind): void {
    this.kind = kind;
    this.conventions = new ConventionFinder(kind, this.#context, this.#expected.like?.notation);
    this.#updateMark();
  }

  /** Until the mark is settled only whole numbers are plain, and among a model's percentages none is. */
  #updateMark(): void {
    if (this.kind !== "number" || this.#expected.like?.notation?.largestFraction) return;
    const convention = this.conventions?.convention;
    this.plainMark = convention === undefined ? NO_MARK : MARKS[convention];
  }

  #readKnown(schema: ColumnSchema, cell: RawCell, line: number, row: number): number {
    const readings = readingsOf(cell, schema);
    if (!readings || readings[0] === readings[1]) return readings?.[0] ?? Number.NaN;
    // Without a model to doubt it, a number that is declared a date is what the format makes it.
    if (typeof cell === "number" && schema.kind === "date" && !this.#expected.like) {
      return this.#readValue("number", cell, line, row);
    }
    const sighting = { text: spellCell(cell), line, row };
    const value = readings.every(Number.isNaN) ? undefined : this.#choose(readings, sighting);
    if (value === undefined) this.#firstWord ??= { ...sighting, remedy: remedyFor(cell, schema) };
    return value ?? Number.NaN;
  }

  #readValue(kind: "number" | "boolean", value: number, line: number, row: number): number {
    if (!this.kind) this.#begin(kind);
    const mayBeTime = kind === "number" && this.kind === "date" && this.#context.countsTime;
    if (kind === this.kind || (mayBeTime && Math.abs(value) < LATEST_TIME)) return value;
    return this.#readWritten({
      text: spellCell(kind === "number" ? value : value === 1),
      line,
      row,
    });
  }

  #readWritten(cell: Sighting): number {
    const { options } = this.#context;
    if (isMissing(cell.text, options)) return Number.NaN;
    const reading = readAs(this.kind, cell.text);
    if (!reading && isMissingAmongValues(cell.text, options)) {
      this.hasWordForMissing = true;
      return Number.NaN;
    }
    const value = reading && this.#accept(reading, cell);
    if (value !== undefined) return value;
    this.words++;
    this.#firstWord ??= cell;
    this.isRepeatable = false;
    return Number.NaN;
  }

  /** The value of a cell that is like the others of the column. */
  #accept({ kind, values, unit, isCode }: Reading, cell: Sighting): number | undefined {
    if (!this.kind) this.#begin(kind);
    if (kind !== this.kind) return undefined;
    if (unit) this.isRepeatable = false;
    if (unit && !this.#units.add(unit, !values.some(Boolean), cell)) return undefined;
    if (isCode) this.codes.first ??= cell;
    return this.#choose(values, cell);
  }

  #choose(readings: Readings, cell: Sighting): number | undefined {
    if (readings[0] !== readings[1] && this.conventions?.convention === undefined)
      this.isRepeatable = false;
    const value = this.conventions?.valueOf(readings, cell);
    this.#updateMark();
    return value;
  }
}
