import { message, type Notation, type SepalError, show } from "@sepal/linalg";
import type { Readings } from "@sepal/linalg/cells";
import { type Context, cellError, keepAsText, type Sighting } from "./context.js";
import { NumberList } from "./number-list.js";
import type { Convention, ValueKind } from "./read-cell.js";

/** After this many cells such as 1.234 the point is presumed, since keeping both readings is slow. */
const MOST_DOUBTS = 1000;

function conventionOf(kind: ValueKind, { decimal, dateOrder }: Notation): Convention | undefined {
  const given = kind === "date" ? dateOrder : decimal;
  return given && (given === "," || given === "dmy" ? 1 : 0);
}

/**
 * Settles which convention a column follows: decimal point or comma, month or day first. Until a
 * cell fits only one, cells such as 1,234 and 01/02/2024 are kept under both.
 */
export class ConventionFinder {
  /** What the options or the column's cells have settled. */
  convention: Convention | undefined;
  /** The cell that settled it. */
  proof: Sighting | undefined;
  readonly #kind: ValueKind;
  readonly #context: Context;
  /** What a model's training data followed. It holds unless the file proves otherwise. */
  readonly #trained: Convention | undefined;
  #doubt: Sighting | undefined;
  #clash: Sighting | undefined;
  /** Pairs of a row and its value under the second convention. */
  readonly #alternatives = new NumberList();

  constructor(kind: ValueKind, context: Context, trained: Notation = {}) {
    this.#kind = kind;
    this.#context = context;
    this.convention = conventionOf(kind, context.options);
    this.#trained = conventionOf(kind, trained);
  }

  /** What its cells show of the file. That it is as it was in training says nothing new. */
  get evidence(): Convention | undefined {
    return this.proof && this.convention !== this.#trained ? this.convention : undefined;
  }

  /** Whether its own cells leave some of them in doubt. */
  get isUnsettled(): boolean {
    return this.#clash !== undefined || (this.#doubt !== undefined && !this.proof);
  }

  /** The value to store for now, or undefined if the options rule the cell out. */
  valueOf(values: Readings, cell: Sighting): number | undefined {
    const [first, second] = values;
    if (first === second) return first;
    const only = Number.isNaN(first) ? 1 : Number.isNaN(second) ? 0 : undefined;
    if (this.convention === undefined && only !== undefined) {
      this.convention = only;
      this.proof = cell;
    }
    if (this.convention === undefined) {
      this.#doubt ??= cell;
      this.#alternatives.push(cell.row);
      this.#alternatives.push(second);
      if (this.#alternatives.length > 2 * MOST_DOUBTS && this.#isPointLikely()) this.convention = 0;
      return first;
    }
    if (only !== undefined && only !== this.convention) {
      if (!this.proof && !this.#doubt) return undefined;
      this.#clash ??= cell;
    }
    return values[this.convention];
  }

  /** Corrects the doubtful values, and says what was settled. `proven` holds the conventions that the file's columns show. */
  resolve(name: string, values: Float64Array, proven: ReadonlySet<Convention>): Notation {
    const earlier = this.proof ?? this.#doubt;
    if (this.#clash && earlier) {
      const what = this.#kind === "date" ? "order of day and month" : "decimal mark";
      throw cellError(
        name,
        this.#clash,
        this.#context,
        message` and ${show(earlier.text)} in ${this.#context.place} ${earlier.line}, which differ in their ${what}. Write them alike. ${keepAsText(name)}`,
      );
    }
    const [agreed] = proven.size === 1 ? proven : [];
    if (!this.#doubt) return this.#notationOf(this.convention ?? agreed ?? this.#trained);
    let convention = this.proof ? this.convention : (agreed ?? this.#trained);
    const presumed = convention === undefined && proven.size === 0 && this.#isPointLikely();
    if (presumed) convention = 0;
    if (convention === undefined || convention !== (this.convention ?? convention)) {
      throw this.#ambiguity(name, this.#doubt);
    }
    const pairs = convention === 1 ? this.#alternatives.take() : [];
    for (let i = 0; i < pairs.length; i += 2) values[pairs[i]] = pairs[i + 1];
    return { ...this.#notationOf(convention), ...(presumed && { presumed }) };
  }

  #notationOf(convention: Convention | undefined): Notation {
    if (convention === undefined || this.#kind === "boolean") return {};
    if (this.#kind === "date") return { dateOrder: convention ? "dmy" : "mdy" };
    return { decimal: convention ? "," : "." };
  }

  #isPointLikely(): boolean {
    const hasPoint = this.#doubt?.text.includes(".") === true;
    return (
      this.#kind === "number" && hasPoint && !this.#context.expectsCommas && this.#trained !== 1
    );
  }

  #ambiguity(name: string, doubt: Sighting): SepalError {
    const question =
      this.#kind === "date"
        ? message`the day or the month comes first. ${{ option: "dateOrder", value: "dmy" }} or 'mdy'`
        : message`that is a decimal mark or groups thousands. ${{ option: "decimal", value: "." }} or ','`;
    return cellError(
      name,
      doubt,
      this.#context,
      message`, and nothing in the file settles whether ${question}.`,
    );
  }
}
