import { type Column, message } from "@sepal/linalg";
import { isMissing } from "@sepal/linalg/cells";
import { unguard } from "../../table/write-csv.js";
import { type Context, pointTo, STRAY_SHARE, strayError } from "./context.js";
import { Dictionary } from "./dictionary.js";
import { valuesAmongMarkers } from "./missing-words.js";
import { NumberList } from "./number-list.js";
import { kindOfText, type RawCell, spellCell, type ValueKind } from "./read-cell.js";
import type { CodedTexts } from "./typed-cells.js";

/** A text column with no more than this share of words earns a warning. */
const SUSPECT_SHARE = 0.2;

/** Whether a column has any value is asked of no more texts than this before its rows are counted. */
const FEW_TEXTS = 1000;

/**
 * Reads cells as text, and gives codes for the caller to store in `values`. Each distinct spelling
 * is examined once, however often it occurs.
 */
export class TextColumn {
  readonly values: NumberList;
  /** As for a `ValueColumn`: no cell is a plain number, and none need be read twice. */
  readonly plainMark = undefined;
  readonly isRepeatable = true;
  readonly #context: Context;
  readonly #spellings = new Dictionary();
  readonly #firstLines = new NumberList();

  constructor(context: Context) {
    this.#context = context;
    this.values = new NumberList(context.expectedRows);
  }

  /** The code of the cell that is `text` from `start` to `end`. */
  readText(text: string, start: number, end: number, line: number, _row?: number): number {
    const code = this.#spellings.codeOf(text, start, end);
    if (code === this.#firstLines.length) this.#firstLines.push(line);
    return code;
  }

  read(cell: RawCell, line: number, _row?: number): number {
    const text = typeof cell === "string" ? cell : spellCell(cell);
    return this.readText(text, 0, text.length, line);
  }

  /** Adds the rows from `first` on, by recoding them in place. Each text is looked up only once. */
  addCoded({ values, texts }: CodedTexts, first: number): void {
    const missing = texts.length;
    const codes = new Int32Array(missing + 1).fill(-1);
    for (
      let row = recodeKnown(values, first, codes);
      row < values.length;
      row = recodeKnown(values, row, codes)
    ) {
      const at = Number.isNaN(values[row]) ? missing : values[row];
      codes[at] = this.read(texts[at], row + 1);
    }
    values.set(this.values.take());
    this.values.adopt(values);
  }

  /**
   * `isSettled` means that the column is known to be text, so that it is not questioned. `known` are
   * a model's categories, which are values even if they look like markers.
   */
  finish(name: string, isSettled: boolean, known?: readonly string[]): Column {
    const values = this.values.take();
    const texts = this.#spellings.texts.map((text) => unguard(text.trim()));
    if (!isSettled) this.#lookForStrays(name, texts, values);
    const { options } = this.#context;
    const kept =
      known?.filter((text) => !options.missing?.includes(text)) ??
      valuesAmongMarkers(name, texts, this.#context);

    // Spellings are distinct, so they need merging only if tidying has changed one.
    const needsMerging = texts.some((text, code) => text !== this.#spellings.texts[code]);
    const merged = new Dictionary();
    const categories = merged.texts;
    const recoded = new Float64Array(texts.length);
    for (let code = 0; code < texts.length; code++) {
      const text = texts[code];
      if (isMissing(text, options) && !kept.includes(text)) recoded[code] = Number.NaN;
      else if (needsMerging) recoded[code] = merged.codeOf(text, 0, text.length);
      else recoded[code] = categories.push(text) - 1;
    }
    if (categories.length < texts.length) recode(values, recoded);
    return { name, kind: "string", values, categories };
  }

  /** Nearly all numbers, dates or booleans, with a few words, is more likely a mistake than text. */
  #lookForStrays(name: string, texts: readonly string[], codes: Float64Array): void {
    const { options, warnings } = this.#context;
    const isValue = (text: string): boolean => (kindOfText(text, options) ?? "string") !== "string";
    if (texts.length <= FEW_TEXTS && !texts.some(isValue)) return;
    const counts = countsOf(codes, texts.length);
    const cells = { number: 0, date: 0, boolean: 0, string: 0 };
    for (let code = 0; code < texts.length; code++) {
      const kind = kindOfText(texts[code], options);
      if (kind) cells[kind] += counts[code];
      if (cells.string > SUSPECT_SHARE * codes.length) return;
    }
    const total = cells.number + cells.date + cells.boolean + cells.string;
    const kinds: ValueKind[] = ["number", "date", "boolean"];
    const usual = kinds.find((kind) => total - cells[kind] <= SUSPECT_SHARE * total);
    if (!usual || cells[usual] === total) return;

    const code = texts.findIndex((text) => (kindOfText(text, options) ?? usual) !== usual);
    const stray = {
      text: texts[code],
      line: this.#firstLines.take()[code],
      row: codes.indexOf(code),
    };
    if (total - cells[usual] <= STRAY_SHARE * total) {
      throw strayError(name, usual, stray, this.#context);
    }
    warnings.push(
      message`${pointTo(name, stray, this.#context)}, so it is read as text although most of its cells are ${usual}s. ${{ option: "missing", value: stray.text }} if it marks a missing value.`,
    );
  }
}

// Each pass over the rows is a function of its own, which the engine optimises early and for good.

/** Stops at the first row that has no code yet. The last code is that of a missing value. */
function recodeKnown(values: Float64Array, first: number, codes: Int32Array): number {
  for (let row = first; row < values.length; row++) {
    const code = codes[Number.isNaN(values[row]) ? codes.length - 1 : values[row] | 0];
    if (code < 0) return row;
    values[row] = code;
  }
  return values.length;
}

function recode(values: Float64Array, codes: Float64Array): void {
  for (let i = 0; i < values.length; i++) values[i] = codes[values[i] | 0];
}

function countsOf(codes: Float64Array, distinct: number): Int32Array {
  const counts = new Int32Array(distinct);
  for (let i = 0; i < codes.length; i++) counts[codes[i] | 0]++;
  return counts;
}
