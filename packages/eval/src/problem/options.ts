import { type Column, type Frame, findColumns, message, SepalError, show } from "@sepal/linalg";
import { type OptionRules, rules } from "@sepal/linalg/options";
import type { TaskName } from "@sepal/models";
import { COLUMN_RULE, TASK_RULE } from "../audit/audit.js";

export interface ProblemOptions {
  /**
   * The column to predict. By default the last that no other option names.
   * @default null
   */
  readonly target?: string | null;
  /**
   * Whether the target is a class or a number. By default its values decide.
   * @default null
   */
  readonly task?: TaskName | null;
  /**
   * Columns to leave out.
   * @default []
   */
  readonly drop?: readonly string[];
  /**
   * Columns to learn from, whatever they look like.
   * @default []
   */
  readonly use?: readonly string[];
  /**
   * A column whose rows of one value stay on one side of every split. By default, ids that repeat.
   * @default null
   */
  readonly groups?: string | null;
  /**
   * A column of dates or numbers. Models are then scored on later rows than they learnt from.
   * @default null
   */
  readonly time?: string | null;
}

const COLUMNS_RULE = [rules.listOf(rules.text()), []] as const;

export const RULES: OptionRules<ProblemOptions> = {
  target: COLUMN_RULE,
  task: TASK_RULE,
  drop: COLUMNS_RULE,
  use: COLUMNS_RULE,
  groups: COLUMN_RULE,
  time: COLUMN_RULE,
};

/** The columns that the options name. */
export interface Roles {
  readonly target: Column;
  readonly drop: Column[];
  readonly use: Column[];
  readonly groups: Column[];
  readonly time: Column[];
}

export function rolesIn({ columns }: Frame, options: Required<ProblemOptions>): Roles {
  const names = columns.map(({ name }) => name);
  const [named, drop, use, groups, time] = (
    ["target", "drop", "use", "groups", "time"] as const
  ).map((option) =>
    [options[option] ?? []].flat().map((name) => columns[findColumns(names, [name])[0]]),
  );
  const others = { drop, use, groups, time };
  const taken = Object.values(others).flat();
  const target =
    named[0] ?? columns.findLast((column) => !taken.includes(column)) ?? columns.at(-1);
  for (const [option, given] of Object.entries(others)) {
    if (!given.includes(target)) continue;
    throw new SepalError(
      "invalid-option",
      message`${show(target.name)} is the target, so ${{ option }} cannot name it.`,
      { option, columns: [target.name] },
    );
  }
  const both = use.find((column) => drop.includes(column));
  if (!both) return { target, ...others };
  throw new SepalError(
    "invalid-option",
    message`Both ${{ option: "drop" }} and ${{ option: "use" }} name ${show(both.name)}. Keep one.`,
    { option: "use", columns: [both.name] },
  );
}
