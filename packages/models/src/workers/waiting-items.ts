/** The items from `start` up to `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

interface Stretch {
  start: number;
  end: number;
  /** Whether a thread is running the items just before it, and so will come back for more. */
  isOwned: boolean;
}

/**
 * The items of a job that have yet to go out. Neighbours share work, such as preparing a fold, so
 * each thread keeps to a stretch of its own. One that has none takes half of the longest.
 */
export class WaitingItems {
  #stretches: Stretch[];

  constructor(count: number) {
    this.#stretches = [{ start: 0, end: count, isOwned: false }];
  }

  get count(): number {
    return this.#stretches.reduce((sum, { start, end }) => sum + end - start, 0);
  }

  /** Up to `most` consecutive items. At least one must be waiting. */
  take(most: number): Span {
    const stretch = this.#stretches.find(({ isOwned }) => !isOwned) ?? this.#halveLongest();
    const { start } = stretch;
    stretch.start = Math.min(start + most, stretch.end);
    stretch.isOwned = true;
    this.#dropEmpty();
    return { start, end: stretch.start };
  }

  /** The next to take items goes on from the end of this span, which has been run. */
  resumeAfter({ end }: Span): void {
    for (const stretch of this.#stretches) if (stretch.start === end) stretch.isOwned = false;
  }

  /** Gives up the items from an index on. */
  dropFrom(index: number): void {
    for (const stretch of this.#stretches) stretch.end = Math.min(stretch.end, index);
    this.#dropEmpty();
  }

  #halveLongest(): Stretch {
    const longest = this.#stretches.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
    const half = { start: (longest.start + longest.end) >>> 1, end: longest.end, isOwned: false };
    longest.end = half.start;
    this.#stretches.push(half);
    return half;
  }

  #dropEmpty(): void {
    this.#stretches = this.#stretches.filter(({ start, end }) => start < end);
  }
}
