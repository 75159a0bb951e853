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

/** Gathers cells as text. Each distinct spelling is examined once, however often it occurs. */
export class TextColumn {
  readonly #context: Context;
  readonly #spellings = new Dictionary();
  readonly #codes: NumberList;
  readonly #firstLines = new NumberList();

  constructor(context: Context) {
    this.#context = context;
    this.#codes = new NumberList(context.expectedRows);
  }

  addText(text: string, start: number, end: number, line: number): void {
    this.#codes.push(this.#codeOf(text, start, end, line));
  }

  /** Adds the rows from `first` on, and looks each text up only once. */
  addCoded({ values, texts }: CodedTexts, first: number): void {
    const codes = new Int32Array(texts.length + 1).fill(-1);
    for (let row = first; row < values.length; row++) {
      const at = Number.isNaN(values[row]) ? texts.length : values[row];
      if (codes[at] < 0) {
        const text = texts[at] ?? "";
        codes[at] = this.#codeOf(text, 0, text.length, row + 1);
      }
      this.#codes.push(codes[at]);
    }
  }

  add(cell: RawCell, line: number): void {
    const text = typeof cell === "string" ? cell : spellCell(cell);
    this.addText(text, 0, text.length, line);
  }

  /**
   * `isSettled` means that the column is known to be text, so that it is not questioned. `known` are
   * a model's categories, which are values even if they look like markers.
   */
  finish(name: string, isSettled: boolean, known?: readonly string[]): Column {
    const values = this.#codes.take();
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
    for (let i = 0; i < values.length; i++) values[i] = recoded[values[i]];
    return { name, kind: "string", values, categories };
  }

  #codeOf(text: string, start: number, end: number, line: number): number {
    const code = this.#spellings.codeOf(text, start, end);
    if (code === this.#firstLines.length) this.#firstLines.push(line);
    return code;
  }

  /** Nearly all numbers, dates or booleans, with a few words, is more likely a mistake than text. */
  #lookForStrays(name: string, texts: readonly string[], codes: Float64Array): void {
    const { options, warnings } = this.#context;
    const counts = new Int32Array(texts.length);
    for (let i = 0; i < codes.length; i++) counts[codes[i]]++;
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
