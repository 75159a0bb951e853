import { type Column, message } from "@sepal/linalg";
import { isMissing, isMissingAmongValues } from "@sepal/linalg/cells";
import { type Context, pointTo } from "./context.js";
import { type Expectation, optionsFor, withMarkers } from "./expectations.js";
import { type Convention, type RawCell, readText, spellCell, type ValueKind } from "./read-cell.js";
import { TextColumn } from "./text-column.js";
import { type CodedTexts, cellAt, type TypedCells } from "./typed-cells.js";
import { type Proven, ValueColumn } from "./value-column.js";

/**
 * Decides whether a column holds text or values, by its first cell that is not missing, and passes
 * the cells on. If too many later ones are words, the column has to be read again as text.
 */
export class ColumnReader {
  readonly name: string;
  /** Whether its cells are passed over unread. */
  isIgnored = false;
  /** Whether some records lack its key. */
  isOptional = false;
  readonly #context: Context;
  readonly #expected: Expectation;
  readonly #values: ValueColumn;
  #text: TextColumn | undefined;
  /** The markers before the first value. If that is text, one such as NA may be a value too. */
  #leading: TextColumn | undefined;

  constructor(name: string, expected: Expectation, context: Context) {
    this.name = name;
    this.#expected = expected;
    this.#context = { ...context, options: optionsFor(expected, context.options) };
    this.#values = new ValueColumn(name, expected, this.#context);
    if (expected.kind === "string") this.#text = new TextColumn(this.#context);
  }

  /** What takes its cells, once that is decided. */
  get target(): TextColumn | ValueColumn | undefined {
    return this.#text ?? (this.#values.kind && this.#values);
  }

  /** Whether every cell so far is empty, without even a word for a missing value. */
  get isBlank(): boolean {
    return !this.target && !this.#leading && !this.#values.hasWordForMissing;
  }

  /** The convention that it shows the file to follow. A column that a model does not use has no say. */
  get evidence(): { kind: ValueKind; convention: Convention } | undefined {
    const { kind, conventions } = this.#values;
    const convention = this.#text || this.#expected.isLenient ? undefined : conventions?.evidence;
    return kind && convention !== undefined ? { kind, convention } : undefined;
  }

  /** Adds the cell that is `text` from `start` to `end`. */
  addText(text: string, start: number, end: number, line: number): void {
    if (this.isIgnored) return;
    const target = this.target ?? this.#decide(text.slice(start, end).trim(), line);
    target.values.push(target.readText(text, start, end, line, target.values.length));
  }

  add(cell: RawCell, line: number): void {
    if (this.isIgnored) return;
    const isValue = typeof cell === "number" || typeof cell === "boolean";
    const target = this.target ?? (isValue ? this.#values : this.#decide(spellCell(cell), line));
    target.values.push(target.read(cell, line, target.values.length));
  }

  /** Adds a whole column. Its cells are looked at only where they may have to be converted. */
  addTyped(cells: TypedCells): void {
    if (cells.kind === "string") this.#addCoded(cells);
    else if (this.#text || !this.#values.adopt(cells.kind, cells.values)) {
      for (let row = 0; row < cells.values.length; row++) this.add(cellAt(cells, row), row + 1);
    }
  }

  /** Whether the cells so far can be held only as text, so that they must be given again. */
  needsRereading(): boolean {
    if (this.#text) return false;
    return (
      this.#values.holdsText() || (this.#expected.isLenient === true && this.#values.isDoubtful())
    );
  }

  /** Starts as text if a reader that was given the first rows has found that it must. */
  learnFrom(rehearsal: ColumnReader): void {
    const rehearsed = rehearsal.#values;
    // Words for a missing value prove nothing yet: numbers may still follow them.
    if (rehearsal.#text || !rehearsed.holdsText() || (!rehearsed.kind && rehearsed.words === 0))
      return;
    this.#values.codes.first = rehearsed.codes.first;
    this.#values.words = rehearsed.words;
    this.restartAsText();
  }

  /** Forgets all cells, and takes them as text from now on. */
  restartAsText(): void {
    this.#values.values.take();
    this.#text = new TextColumn(this.#context);
  }

  finish(proven: Proven): Column {
    const column = this.#text ? this.#finishText(this.#text) : this.#values.finish(proven);
    return withMarkers(column, this.#context.options, this.isOptional);
  }

  #finishText(text: TextColumn): Column {
    const { name } = this;
    const { kind, like, isLenient } = this.#expected;
    const code = this.#values.words === 0 ? this.#values.codes.first : undefined;
    if (code && !isLenient) {
      this.#context.warnings.push(
        message`${pointTo(name, code, this.#context)}, and its codes would lose digits as numbers, so it is read as text. ${{ option: "kinds", value: "number", column: name }} if it holds amounts.`,
      );
    }
    return text.finish(name, Boolean(kind || code || isLenient), like && (like.categories ?? []));
  }

  /** What takes a cell that has only missing values before it. */
  #decide(text: string, line: number): TextColumn | ValueColumn {
    const { options } = this.#context;
    const values = this.#values;
    if (values.hasWordForMissing || (text === "" && !this.#leading)) return values;
    const isUsual = isMissing(text, options);
    if (!isUsual && (readText(text) || isMissingAmongValues(text, options))) return values;
    // A column that starts with a word loses nothing by turning to text here.
    const leading = this.#leading ?? new TextColumn(this.#context);
    while (leading.values.length < values.values.length)
      leading.values.push(leading.read("", line));
    this.#leading = leading;
    if (isUsual) leading.values.push(leading.read(text, line));
    else {
      values.values.take();
      this.#text = leading;
    }
    return this.#text ?? values;
  }

  /** Reads each distinct text once, where its rows need not be counted. */
  #addCoded(cells: CodedTexts): void {
    const { values: codes, texts } = cells;
    let row = 0;
    for (; row < codes.length && !this.target; row++) this.add(cellAt(cells, row), row + 1);
    if (this.#text) {
      this.#text.addCoded(cells, row);
      return;
    }
    const column = this.#values;
    const known: number[] = new Array(texts.length);
    for (; row < codes.length; row++) {
      const code = codes[row];
      let value = Number.isNaN(code) ? code : known[code];
      if (value === undefined) {
        value = column.read(texts[code], row + 1, row);
        if (column.isRepeatable) known[code] = value;
      }
      column.values.push(value);
    }
  }
}
