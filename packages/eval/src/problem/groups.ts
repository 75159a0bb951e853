// Which rows must stay on one side of every split.
import { type Message, message, show } from "@sepal/linalg";
import type { TaskName } from "@sepal/models";
import { range } from "@sepal/models/internal";
import type { RankedColumn } from "../audit/ranked-column.js";
import { findCopiedRows } from "../audit/repeats.js";
import type { Levels } from "../stats/levels.js";
import { count } from "../text/count.js";

/** A group with more of the rows than this would leave no fair split. */
const MAX_GROUP_SHARE = 1 / 3;
/** Fewer columns, or more rows for each case, are a category and its attributes. */
const REPLICATES = { minColumns: 3, maxRowsPerCase: 5 };

function sizesOf(codes: Int32Array): Int32Array {
  const sizes = new Int32Array(codes.length + 1);
  for (const code of codes) sizes[code]++;
  return sizes;
}

function largestOf(groups: Int32Array): number {
  return sizesOf(groups).reduce((a, b) => Math.max(a, b));
}

/** Merges the groups of rows that share a rank, other than 0. A group is known by its first row. */
function merge(groups: Int32Array, ranks: Int32Array): Int32Array {
  const parents = groups.slice();
  const rootOf = (start: number): number => {
    let row = start;
    while (parents[row] !== row) row = parents[row] = parents[parents[row]];
    return row;
  };
  const firsts = new Int32Array(ranks.length + 1).fill(-1);
  ranks.forEach((rank, row) => {
    if (rank === 0) return;
    if (firsts[rank] < 0) firsts[rank] = row;
    const [a, b] = [rootOf(firsts[rank]), rootOf(row)];
    parents[Math.max(a, b)] = Math.min(a, b);
  });
  return groups.map((_, row) => rootOf(row));
}

/** Numbers the cases, where one that is entered again gets a new time, or a new measured target. */
function findReplicates(
  features: readonly RankedColumn[],
  target: RankedColumn,
  task: TaskName,
): Levels | undefined {
  const rows = target.ranks.length;
  const lasting = features.filter(({ kind, count }) => kind !== "date" || count < rows);
  const columns = task === "regression" ? lasting : [...lasting, target];
  if (lasting.length < REPLICATES.minColumns || columns.length > features.length) return undefined;
  const cases = findCopiedRows(columns, rows);
  return cases && rows <= REPLICATES.maxRowsPerCase * cases.count ? cases : undefined;
}

/** Rows are joined into groups by one tie after another. */
export class Grouping {
  /** The columns that tie rows together. */
  readonly columns: string[] = [];
  readonly notes: Message[] = [];
  readonly warnings: Message[] = [];
  #groups: Int32Array;

  constructor(rows: number) {
    this.#groups = range(0, rows);
  }

  /** Each row's group, unless every row is alone. */
  get groups(): Int32Array | undefined {
    return this.#groups.some((first, row) => first !== row) ? this.#groups : undefined;
  }

  /** Ties the rows of each value of a column that the user has named. */
  tieBy(column: RankedColumn): void {
    this.#groups = merge(this.#groups, column.ranks);
    this.#describe(column, []);
  }

  /** Ties the rows of each subject, if that leaves groups to split. */
  tieSubjects(column: RankedColumn): void {
    if (this.#tryToTie(column, `Rows that share a value of ${show(column.name)}`)) {
      this.#describe(
        column,
        message` If it is a category to learn from, name it with ${{ option: "use" }}.`,
      );
    }
  }

  /** Ties rows that are the same case, if chance does not explain them. */
  tieRepeats(features: readonly RankedColumn[], target: RankedColumn, task: TaskName): void {
    const rows = this.#groups.length;
    const distinct =
      findReplicates(features, target, task) ?? findCopiedRows([...features, target], rows);
    if (!distinct || !this.#tryToTie(distinct, "Rows that repeat")) return;
    this.notes.push(
      message`Equal rows stay on one side of every split: ${count(rows - distinct.count, "row repeats", "rows repeat")} an earlier one, more than chance explains.`,
    );
  }

  #describe({ name, count: size }: RankedColumn, advice: Message): void {
    this.columns.push(name);
    this.notes.push(
      message`The rows of each ${show(name)} stay on one side of every split (${count(size, "group")}).${advice}`,
    );
  }

  #tryToTie({ ranks }: Levels, subject: string): boolean {
    const most = Math.max(2, MAX_GROUP_SHARE * ranks.length);
    const sizes = sizesOf(ranks);
    // A value that so many rows have is a placeholder, such as customer 0 for every guest.
    const merged = merge(
      this.#groups,
      ranks.map((rank) => (sizes[rank] > most ? 0 : rank)),
    );
    if (largestOf(merged) <= Math.max(most, largestOf(this.#groups))) {
      this.#groups = merged;
      return true;
    }
    this.warnings.push(
      message`${subject} can be on both sides of a split: they link too many of the groups of ${this.columns.map(show).join(" and ")} to be kept together too. To split by another column, name it with ${{ option: "groups" }}.`,
    );
    return false;
  }
}
