const FIRST_PAGE = 8;
const LARGEST_PAGE = 1 << 15;
const NO_PAGE = new Float64Array(0);

/**
 * Numbers gathered in pages, so that growing copies nothing and wastes at most one page. If they
 * fit in the room that was expected, they are never copied at all.
 */
export class NumberList {
  #expected: number;
  #full: Float64Array[] = [];
  #inFull = 0;
  #page: Float64Array = NO_PAGE;
  #used = 0;

  /** Expecting too many costs little, since memory that is never written is never mapped. */
  constructor(expected = 0) {
    this.#expected = expected;
  }

  get length(): number {
    return this.#inFull + this.#used;
  }

  push(value: number): void {
    if (this.#used === this.#page.length) this.#turnPage();
    this.#page[this.#used++] = value;
  }

  append(values: Float64Array): void {
    for (let at = 0; at < values.length; ) {
      if (this.#used === this.#page.length) this.#turnPage();
      const count = Math.min(values.length - at, this.#page.length - this.#used);
      this.#page.set(
        count === values.length ? values : values.subarray(at, at + count),
        this.#used,
      );
      this.#used += count;
      at += count;
    }
  }

  /** How many are not NaN. */
  countPresent(): number {
    let count = 0;
    for (const page of [...this.#full, this.#page.subarray(0, this.#used)]) {
      for (let i = 0; i < page.length; i++) if (!Number.isNaN(page[i])) count++;
    }
    return count;
  }

  /** Takes the array as its numbers, in place of any that it had. */
  adopt(values: Float64Array): void {
    this.take();
    this.#page = values;
    this.#used = values.length;
  }

  /** All the numbers in one array. The list lets go of its pages and is empty afterwards. */
  take(): Float64Array {
    let values = this.#page.subarray(0, this.#used);
    if (this.#inFull > 0 || 2 * this.#used < this.#page.length) {
      const pages = [...this.#full, values];
      values = new Float64Array(this.length);
      for (let i = 0, at = 0; i < pages.length; at += pages[i++].length) values.set(pages[i], at);
    }
    this.#full = [];
    this.#page = NO_PAGE;
    this.#inFull = this.#used = this.#expected = 0;
    return values;
  }

  #turnPage(): void {
    const size =
      this.#used === 0 ? this.#expected || FIRST_PAGE : Math.min(2 * this.#used, LARGEST_PAGE);
    this.#full.push(this.#page);
    this.#inFull += this.#used;
    this.#page = new Float64Array(size);
    this.#used = 0;
  }
}
