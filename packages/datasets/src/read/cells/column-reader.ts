import { type Column, type ColumnSchema, message } from "@sepal/linalg";
import {
  isMarker,
  isMissing,
  isMissingAmongValues,
  readingsOf,
  remedyFor,
} from "@sepal/linalg/cells";
import { Codes } from "./codes.js";
import { type Context, pointTo, type Sighting, STRAY_SHARE, strayError } from "./context.js";
import { ConventionFinder } from "./convention-finder.js";
import { areMidnights, LATEST_TIME } from "./counted-time.js";
import { type Expectation, optionsFor, schemaFor, withMarkers } from "./expectations.js";
import { NumberList } from "./number-list.js";
import { plainDate } from "./plain-date.js";
import { plainNumber } from "./plain-number.js";
import {
  type Convention,
  type RawCell,
  type Reading,
  readAs,
  spellCell,
  type ValueKind,
} from "./read-cell.js";
import { TextColumn } from "./text-column.js";
import { cellAt, type TypedCells } from "./typed-cells.js";
import { Units } from "./units.js";

/** The character code of each convention's decimal mark. */
const MARKS = [0x2e, 0x2c];
const NO_MARK = -1;

/**
 * Turns one column's cells into a column, in one pass and without keeping their text. The first
 * value sets the kind. If too many later cells differ, the column has to be read again as text.
 */
export class ColumnReader {
  readonly name: string;
  /** Whether every cell so far is empty, without even a word for a missing value. */
  isBlank = true;
  /** Whether its cells are passed over unread. */
  isIgnored = false;
  kind: ValueKind | undefined;
  #conventions: ConventionFinder | undefined;
  readonly #context: Context;
  readonly #expected: Expectation;
  /** What its cells are converted by, where nothing about them is left to guess. */
  readonly #schema: ColumnSchema | undefined;
  /** Among a model's percentages, even a plain number has to be looked at. */
  readonly #takesPlain: boolean;
  #text: TextColumn | undefined;
  /** The markers before the first value. If that is text, one such as NA may be a value too. */
  #leading: TextColumn | undefined;
  readonly #values: NumberList;
  readonly #units = new Units();
  readonly #codes = new Codes();
  /** The decimal mark, once it is settled. Until then only whole numbers are plain. */
  #mark = NO_MARK;
  #missing = 0;
  #words = 0;
  #firstWord: (Sighting & { remedy?: string }) | undefined;
  #hasWordForMissing = false;

  constructor(name: string, expected: Expectation, context: Context) {
    const { kind, like } = expected;
    const options = optionsFor(expected, context.options);
    this.name = name;
    this.#expected = expected;
    this.#context = { ...context, options };
    this.#schema = schemaFor(name, expected, options);
    this.#takesPlain = !like?.notation?.largestFraction;
    this.#values = new NumberList(context.expectedRows);
    if (kind === "string") this.#text = new TextColumn(this.#context);
    else if (kind) this.#begin(kind);
  }

  /** The convention that it shows the file to follow. A column that a model does not use has no say. */
  get evidence(): Convention | undefined {
    return this.#expected.isLenient ? undefined : this.#conventions?.evidence;
  }

  /** Adds the cell that is `text` from `start` to `end`. */
  addText(text: string, start: number, end: number, line: number): void {
    if (this.isIgnored) return;
    if (this.#text) {
      this.#text.addText(text, start, end, line);
      return;
    }
    if (end - start <= 2) this.#codes.addShort(text, start, end, line, this.#values.length);
    let value = Number.NaN;
    if (this.kind === "number" && this.#takesPlain)
      value = plainNumber(text, start, end, this.#mark);
    else if (this.kind === "date") value = plainDate(text, start, end);
    if (!Number.isNaN(value)) this.#values.push(value);
    else if (this.#schema) this.#addKnown(this.#schema, text.slice(start, end).trim(), line);
    else this.#addWritten(text.slice(start, end).trim(), line);
  }

  add(cell: RawCell, line: number): void {
    if (this.isIgnored) return;
    if (this.#text) this.#text.add(cell, line);
    else if (typeof cell === "string") this.addText(cell, 0, cell.length, line);
    else if (cell instanceof Date && this.kind === "date") this.#values.push(cell.getTime());
    else if (this.#schema) this.#addKnown(this.#schema, cell, line);
    else if (typeof cell === "number" && !Number.isNaN(cell)) this.#addValue("number", cell, line);
    else if (typeof cell === "boolean") this.#addValue("boolean", Number(cell), line);
    else if (typeof cell === "bigint" && Number.isSafeInteger(Number(cell))) {
      this.#addValue("number", Number(cell), line);
    } else this.#addWritten(spellCell(cell), line);
  }

  /** Adds a whole column. Its cells are looked at only while they may have to be converted. */
  addTyped(cells: TypedCells): void {
    const { kind, values } = cells;
    const isAsExpected = !this.#text && !this.#schema && (this.kind ?? kind) === kind;
    if (kind !== "string" && isAsExpected && !values.every(Number.isNaN)) {
      if (!this.kind) this.#begin(kind);
      this.#values.adopt(values);
      return;
    }
    for (let row = 0; row < values.length; row++) {
      if (this.#text && kind === "string") {
        this.#text.addCoded(cells, row);
        return;
      }
      this.add(cellAt(cells, row), row + 1);
    }
  }

  /** Whether the cells so far can be held only as text, so that they must be given again. */
  needsRereading(): boolean {
    if (this.#holdsText()) return true;
    if (this.#text || !this.#expected.isLenient) return false;
    const isLacking = this.#units.isLackingAmong(this.#values.length - this.#missing);
    return this.#words > 0 || isLacking || this.#conventions?.isUnsettled === true;
  }

  /** Starts as text if a reader that was given the first rows has found that it must. */
  learnFrom(rehearsal: ColumnReader): void {
    // Words for a missing value prove nothing yet: numbers may still follow them.
    if (!rehearsal.#holdsText() || (!rehearsal.kind && rehearsal.#words === 0)) return;
    this.#codes.first = rehearsal.#codes.first;
    this.#words = rehearsal.#words;
    this.restartAsText();
  }

  /** Forgets all cells, and takes them as text from now on. */
  restartAsText(): void {
    this.#values.take();
    this.isBlank = false;
    this.#text = new TextColumn(this.#context);
    this.kind = this.#conventions = this.#leading = undefined;
  }

  finish(proven: Record<ValueKind, ReadonlySet<Convention>>): Column {
    const column = this.#text ? this.#finishText(this.#text) : this.#finishValues(proven);
    return withMarkers(column, this.#context.options);
  }

  #finishText(text: TextColumn): Column {
    const { name } = this;
    const { kind, like, isLenient } = this.#expected;
    const code = this.#words === 0 ? this.#codes.first : undefined;
    if (code && !isLenient) {
      this.#context.warnings.push(
        message`${pointTo(name, code, this.#context)}, and its codes would lose digits as numbers, so it is read as text. ${{ option: "kinds", value: "number", column: name }} if it holds amounts.`,
      );
    }
    return text.finish(name, Boolean(kind || code || isLenient), like && (like.categories ?? []));
  }

  #finishValues(proven: Record<ValueKind, ReadonlySet<Convention>>): Column {
    const { name, kind = "number" } = this;
    const context = this.#context;
    const { kind: declared, like } = this.#expected;
    const stray = this.#firstWord;
    if (stray) throw strayError(name, kind, stray, context, declared !== undefined, stray.remedy);
    let values = this.#values.take();
    const settled = this.#conventions?.resolve(name, values, proven[kind]);
    if (context.countsTime && !declared && kind === "number" && areMidnights(values)) {
      return { name, kind: "date", values };
    }
    const { options } = context;
    if (kind === "number" && options.missing?.length) {
      values = values.map((value) => (isMarker(value, options) ? Number.NaN : value));
    }
    const { unit, largestFraction } = like?.notation ?? {};
    const units = unit
      ? { unit, ...(largestFraction && { largestFraction }) }
      : this.#units.finish(name, values, context);
    return { name, kind, values, notation: { ...settled, ...units } };
  }

  #begin(kind: ValueKind): ConventionFinder {
    this.kind = kind;
    this.#leading = undefined;
    this.isBlank = false;
    this.#conventions = new ConventionFinder(kind, this.#context, this.#expected.like?.notation);
    this.#updateMark();
    return this.#conventions;
  }

  #updateMark(): void {
    const convention = this.#conventions?.convention;
    if (convention !== undefined) this.#mark = MARKS[convention];
  }

  #holdsText(): boolean {
    if (this.#text || this.#expected.kind) return false;
    if (!this.kind) return this.#hasWordForMissing;
    // Codes are whole numbers. Among fractions, 007 is just a number with padding.
    const holdsCodes = this.#codes.first !== undefined && !this.#conventions?.proof;
    return holdsCodes || this.#words > STRAY_SHARE * (this.#values.length - this.#missing);
  }

  #addKnown(schema: ColumnSchema, cell: RawCell, line: number): void {
    const readings = readingsOf(cell, schema);
    if (!readings || readings[0] === readings[1]) {
      this.#values.push(readings?.[0] ?? Number.NaN);
      return;
    }
    // Without a model to doubt it, a number that is declared a date is what the format makes it.
    if (typeof cell === "number" && schema.kind === "date" && !this.#expected.like) {
      this.#addValue("number", cell, line);
      return;
    }
    const sighting = { text: spellCell(cell), line, row: this.#values.length };
    const value = readings.every(Number.isNaN)
      ? undefined
      : this.#conventions?.valueOf(readings, sighting);
    if (value === undefined) this.#firstWord ??= { ...sighting, remedy: remedyFor(cell, schema) };
    this.#values.push(value ?? Number.NaN);
    this.#updateMark();
  }

  #addValue(kind: "number" | "boolean", value: number, line: number): void {
    if (!this.kind) this.#begin(kind);
    const mayBeTime = kind === "number" && this.kind === "date" && this.#context.countsTime;
    if (kind === this.kind || (mayBeTime && Math.abs(value) < LATEST_TIME))
      this.#values.push(value);
    else this.#addWritten(spellCell(kind === "number" ? value : value === 1), line);
  }

  #addWritten(text: string, line: number): void {
    const { options } = this.#context;
    if (text !== "") this.isBlank = false;
    const isUsual = isMissing(text, options);
    const reading = isUsual ? undefined : readAs(this.kind, text);
    if (isUsual || (!reading && isMissingAmongValues(text, options))) {
      this.#hasWordForMissing ||= !isUsual;
      if (!this.kind && !this.isBlank) this.#cellsSoFar(line).add(text, line);
      this.#missing++;
      this.#values.push(Number.NaN);
    } else if (!reading && !this.kind && !this.#hasWordForMissing) {
      // Only missing values came before, so nothing is lost by turning to text here.
      const sofar = this.#cellsSoFar(line);
      this.restartAsText();
      this.#text = sofar;
      sofar.add(text, line);
    } else {
      const cell = { text, line, row: this.#values.length };
      const value = reading && this.#accept(reading, cell);
      if (value === undefined) {
        this.#words++;
        this.#firstWord ??= cell;
      }
      this.#values.push(value ?? Number.NaN);
    }
  }

  #cellsSoFar(line: number): TextColumn {
    if (!this.#leading) {
      this.#leading = new TextColumn(this.#context);
      for (let row = 0; row < this.#values.length; row++) this.#leading.add("", line);
    }
    return this.#leading;
  }

  /** The value of a cell that is like the others of the column. */
  #accept(reading: Reading, cell: Sighting): number | undefined {
    const conventions = this.#conventions ?? this.#begin(reading.kind);
    if (reading.kind !== this.kind) return undefined;
    const { values, unit, isCode } = reading;
    if (unit && !this.#units.add(unit, !values.some(Boolean), cell)) return undefined;
    if (isCode) this.#codes.first ??= cell;
    const value = conventions.valueOf(values, cell);
    this.#updateMark();
    return value;
  }
}
