import type { Warn } from "@sepal/models/contract";

/** Gathers warnings, so that one which a thousand folds give is said once, with its count. */
export class WarningLog {
  readonly #activity: string | undefined;
  readonly #general = new Set<string>();
  readonly #folds = new Map<string, Set<number>>();

  /** `activity` stands in for the count in a search, whose inner folds mean little to the reader. */
  constructor(activity?: string) {
    this.#activity = activity;
  }

  /** Records a warning about the whole run. */
  readonly warn: Warn = (message) => {
    this.#general.add(message);
  };

  /** What records the warnings of one fold. */
  inFold(fold: number): Warn {
    return (message) => {
      this.#folds.set(message, (this.#folds.get(message) ?? new Set<number>()).add(fold));
    };
  }

  list(foldCount: number): string[] {
    if (this.#activity) {
      const messages = new Set([...this.#general, ...this.#folds.keys()]);
      return [...messages].map((message) => `${this.#activity}: ${message}`);
    }
    const counted = [...this.#folds].map(
      ([message, folds]) => `In ${folds.size} of ${foldCount} folds: ${message}`,
    );
    return [...this.#general, ...counted];
  }
}
