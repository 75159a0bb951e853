import { type Column, type ColumnKind, message } from "@sepal/linalg";
import {
  type Context,
  cellError,
  keepAsText,
  pointTo,
  type Sighting,
  STRAY_SHARE,
  strayError,
} from "./context.js";
import { Notation } from "./notation.js";
import { NumberList } from "./number-list.js";
import { DAY, plainDate } from "./plain-date.js";
import { plainNumber } from "./plain-number.js";
import {
  type Convention,
  isGap,
  isGapAmongValues,
  type RawCell,
  type Reading,
  readDate,
  readText,
  spellCell,
  type ValueKind,
} from "./read-cell.js";
import { TextColumn } from "./text-column.js";

/** The character code of each convention's decimal mark. */
const MARKS = [0x2e, 0x2c];
const NO_MARK = -1;

/** Other spellings, which count only in a column that is declared to hold booleans. */
const TRUE = /^(?:1(?:\.0)?|t|y|yes)$/i;
const FALSE = /^(?:0(?:\.0)?|f|n|no)$/i;

/** The year 2200. */
const LATEST_TIME = 84_006 * DAY;

/** Several amounts are all multiples of a day in milliseconds only if they are dates. */
function areMidnights(values: Float64Array): boolean {
  const isMidnight = (value: number): boolean => value % DAY === 0 && Math.abs(value) < LATEST_TIME;
  if (!values.every((value) => Number.isNaN(value) || isMidnight(value))) return false;
  return new Set(values.filter(Boolean)).size > 1;
}

/**
 * Turns one column's cells into a column, in one pass and without keeping their text. The first
 * value sets the kind. If too many later cells differ, the column has to be read again as text.
 */
export class ColumnReader {
  readonly name: string;
  /** Whether every cell so far is empty, without even a word for a gap. */
  isBlank = true;
  /** Whether its cells are passed over unread. */
  isIgnored = false;
  kind: ValueKind | undefined;
  notation: Notation | undefined;
  readonly #context: Context;
  readonly #declared: ColumnKind | undefined;
  #text: TextColumn | undefined;
  readonly #values: NumberList;
  /** The decimal mark, once it is settled. Until then only whole numbers are plain. */
  #mark = NO_MARK;
  #gaps = 0;
  #words = 0;
  /** Cells other than 0 that carry a unit. */
  #withUnit = 0;
  #firstWord: Sighting | undefined;
  #firstCode: Sighting | undefined;
  #firstUnit: (Sighting & { unit: string }) | undefined;
  #hasWordForGap = false;
  readonly #numericGaps: readonly number[];

  constructor(name: string, declared: ColumnKind | undefined, context: Context) {
    this.name = name;
    this.#declared = declared;
    this.#context = context;
    this.#values = new NumberList(context.expectedRows);
    this.#numericGaps = (context.options.missing ?? [])
      .map((marker) => (marker.trim() === "" ? Number.NaN : Number(marker)))
      .filter(Number.isFinite);
    if (declared === "string") this.#text = new TextColumn(context);
    else if (declared) this.#begin(declared);
  }

  /** Adds the cell that is `text` from `start` to `end`. */
  addText(text: string, start: number, end: number, line: number): void {
    if (this.isIgnored) return;
    if (this.#text) {
      this.#text.addText(text, start, end, line);
      return;
    }
    let value = Number.NaN;
    if (this.kind === "number") value = plainNumber(text, start, end, this.#mark);
    else if (this.kind === "date") value = plainDate(text, start, end);
    if (Number.isNaN(value)) this.#addWritten(text.slice(start, end).trim(), line);
    else this.#values.push(value);
  }

  add(cell: RawCell, line: number): void {
    if (this.isIgnored) return;
    if (this.#text) this.#text.add(cell, line);
    else if (typeof cell === "string") this.addText(cell, 0, cell.length, line);
    else if (typeof cell === "number" && !Number.isNaN(cell)) this.#addValue("number", cell, line);
    else if (typeof cell === "boolean") this.#addValue("boolean", Number(cell), line);
    else if (cell instanceof Date && this.kind === "date") this.#values.push(cell.getTime());
    else if (typeof cell === "bigint" && Number.isSafeInteger(Number(cell))) {
      this.#addValue("number", Number(cell), line);
    } else this.#addWritten(spellCell(cell), line);
  }

  /** Whether the cells so far can be held only as text, so that they must be given again. */
  needsRereading(): boolean {
    if (this.#text || this.#declared) return false;
    if (!this.kind) return this.#hasWordForGap;
    const cells = this.#values.length - this.#gaps;
    return this.#words > STRAY_SHARE * cells || this.#holdsCodes();
  }

  /** Starts as text if a reader that was given the first rows has found that it must. */
  learnFrom(rehearsal: ColumnReader): void {
    // Words for gaps prove nothing yet: numbers may still follow them.
    if (!rehearsal.needsRereading() || (!rehearsal.kind && rehearsal.#words === 0)) return;
    this.#firstCode = rehearsal.#firstCode;
    this.#words = rehearsal.#words;
    this.restartAsText();
  }

  /** Forgets all cells, and takes them as text from now on. */
  restartAsText(): void {
    this.#values.take();
    this.isBlank = false;
    this.#text = new TextColumn(this.#context);
    this.kind = this.notation = undefined;
  }

  finish(proven: Record<ValueKind, ReadonlySet<Convention>>): Column {
    const { name, kind = "number" } = this;
    const context = this.#context;
    if (this.#text) {
      const code = this.#words === 0 ? this.#firstCode : undefined;
      if (code) {
        context.warnings.push(
          message`${pointTo(name, code, context)}, which would lose digits as a number, so it is read as text. ${{ option: "kinds", value: "number", column: name }} if it holds amounts.`,
        );
      }
      return this.#text.finish(name, this.#declared === "string" || code !== undefined);
    }
    if (this.#firstWord) {
      throw strayError(name, kind, this.#firstWord, context, this.#declared !== undefined);
    }
    const values = this.#values.take();
    this.notation?.resolve(name, values, proven[kind]);
    // People leave a currency sign off some amounts, but 7 beside 5% or 5 kg is anyone's guess.
    const marked = /\p{Sc}/u.test(this.#firstUnit?.unit ?? "") ? undefined : this.#firstUnit;
    if (marked && values.filter(Boolean).length > this.#withUnit) {
      throw cellError(
        name,
        marked,
        context,
        message`, but not all of its numbers have that unit. Write them alike. ${keepAsText(name)}`,
      );
    }
    if (context.countsTime && !this.#declared && kind === "number" && areMidnights(values)) {
      return { name, kind: "date", values };
    }
    if (kind !== "number" || this.#numericGaps.length === 0) return { name, kind, values };
    const isMarker = (value: number): boolean => this.#numericGaps.includes(value);
    return { name, kind, values: values.map((value) => (isMarker(value) ? Number.NaN : value)) };
  }

  #begin(kind: ValueKind): Notation {
    this.kind = kind;
    this.isBlank = false;
    this.notation = new Notation(kind, this.#context);
    this.#updateMark();
    return this.notation;
  }

  #updateMark(): void {
    const convention = this.notation?.convention;
    if (convention !== undefined) this.#mark = MARKS[convention];
  }

  /** Codes are whole numbers. Among fractions, 007 is just a number with padding. */
  #holdsCodes(): boolean {
    return this.#firstCode !== undefined && !this.notation?.proof;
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
    const isPlainGap = isGap(text, options);
    const reading = isPlainGap ? undefined : this.#read(text);
    if (isPlainGap || (!reading && isGapAmongValues(text, options))) {
      this.#hasWordForGap ||= !isPlainGap;
      this.#gaps++;
      this.#values.push(Number.NaN);
    } else if (!reading && !this.kind && !this.#hasWordForGap) {
      // Only gaps came before, so nothing is lost by turning to text here.
      const gaps = this.#values.length;
      this.restartAsText();
      for (let i = 0; i <= gaps; i++) this.add(i < gaps ? "" : text, line);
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

  #read(text: string): Reading | undefined {
    if (this.#declared === "boolean" && (TRUE.test(text) || FALSE.test(text))) {
      return readText(String(TRUE.test(text)));
    }
    if (this.#declared === "date" && /^(?:19|20)\d{6}$/.test(text)) {
      return readText(text.replace(/(\d\d)(\d\d)$/, "-$1-$2"));
    }
    return (this.kind === "date" ? readDate(text) : undefined) ?? readText(text);
  }

  /** The value of a cell that is like the others of the column. */
  #accept(reading: Reading, cell: Sighting): number | undefined {
    const notation = this.notation ?? this.#begin(reading.kind);
    if (reading.kind !== this.kind) return undefined;
    const { unit, isCode } = reading;
    if (unit) {
      this.#firstUnit ??= { ...cell, unit };
      if (unit !== this.#firstUnit.unit) return undefined;
      this.#withUnit += Number(reading.values.some(Boolean));
    }
    if (isCode) this.#firstCode ??= cell;
    const value = notation.valueOf(reading, cell);
    this.#updateMark();
    return value;
  }
}
