const FIRST_PAGE = 8;
const LARGEST_PAGE = 1 << 15;

/** Numbers gathered in pages, so that growing copies nothing and wastes at most one page. */
export class NumberList {
  #full: Float64Array[] = [];
  #inFull = 0;
  #page = new Float64Array(FIRST_PAGE);
  #used = 0;

  get length(): number {
    return this.#inFull + this.#used;
  }

  push(value: number): void {
    if (this.#used === this.#page.length) this.#turnPage();
    this.#page[this.#used++] = value;
  }

  /** All the numbers in one array. The list lets go of its pages and is empty afterwards. */
  take(): Float64Array {
    const values = new Float64Array(this.length);
    let at = 0;
    for (const page of [...this.#full, this.#page.subarray(0, this.#used)]) {
      values.set(page, at);
      at += page.length;
    }
    this.#full = [];
    this.#inFull = this.#used = 0;
    return values;
  }

  #turnPage(): void {
    this.#full.push(this.#page);
    this.#inFull += this.#used;
    this.#page = new Float64Array(Math.min(2 * this.#used, LARGEST_PAGE));
    this.#used = 0;
  }
}
