import type { Table } from "@sepal/datasets";
import type { Recipe } from "@sepal/eval";
import type { TaskName } from "@sepal/models";

export interface PresetRecipe extends Recipe {
  /** Whether `train` shows the class and probability of each held-out row. */
  readonly listsPredictions?: boolean;
}

/** What a program about one table adds to the commands. Code that is slow to load is a function. */
export interface Preset {
  /** What `train` and `compare` take without `--data`. */
  readonly table?: { readonly name: string; load(): Promise<Table> };
  /** A further `--model`, which is made for that table and is its default. */
  readonly model?: {
    readonly name: string;
    readonly task: TaskName;
    load(): Promise<PresetRecipe>;
  };
  /** What `test` and `predict` take without `--load`. */
  readonly saved?: {
    readonly name: string;
    readonly path: string;
    /** Other names that files give to a column of that model. */
    aliases?(column: string): string[];
  };
  /** Arguments for the help to show before the usual ones. Each starts with its command. */
  readonly examples?: readonly string[];
}
