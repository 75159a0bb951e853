import { type Message, message, SepalError } from "@sepal/linalg";
import { checkOptions, type Rule, rules } from "@sepal/linalg/options";
import type { Label } from "../data/labels.js";

export interface ImportOptions<L extends Label = Label> {
  /**
   * The labels of class 0, class 1 and so on, as `classes_` has them in Python. Few files hold them.
   * @default the file's, or else 0, 1, 2 and so on
   */
  readonly classes?: readonly L[];
  /**
   * A name for each column, in the order of training.
   * @default the file's names. Where it has none, columns are matched by position
   */
  readonly columns?: readonly string[];
  /**
   * For a column of categories, the names of code 0, code 1 and so on, or "codes" to take those.
   * @default the names that the file records. Where it has none, the column takes codes
   */
  readonly categories?: Readonly<Record<string, readonly Label[] | "codes">>;
  /**
   * For LightGBM, the columns that had pandas' category type. Its file lists only their categories.
   * @default the only columns that fit those lists
   */
  readonly categoryColumns?: readonly string[];
  /**
   * For XGBoost, the number that stood for a missing value in training, as its `missing` gave it.
   * @default what the file records, as those of XGBClassifier and XGBRegressor did before version 2
   */
  readonly missing?: number;
  /**
   * How many rounds of boosting to keep.
   * @default "best", which is all of them where the file records no best iteration
   */
  readonly iterations?: number | "best" | "all";
}

function distinct<Item>(item: Rule<Item>, expected: string): Rule<readonly Item[]> {
  return rules.rule(
    expected,
    (items) =>
      !rules.violation(rules.listOf(item, 1), items) && new Set(items).size === items.length,
  );
}

function areOfOneType(labels: readonly Label[]): boolean {
  return labels.every(
    (label) =>
      typeof label === typeof labels[0] && (typeof label !== "number" || Number.isInteger(label)),
  );
}

function labelsRule(): Rule<readonly Label[]> {
  return distinct(rules.label(), "an array of distinct strings, numbers or booleans");
}

export function classesRule(): Rule<readonly Label[]> {
  return rules.refined(
    labelsRule(),
    "all strings, all whole numbers or all booleans",
    areOfOneType,
  );
}

export function checkImportOptions(options: ImportOptions): void {
  const names = distinct(rules.text(), "an array of distinct names");
  checkOptions(
    "importModel",
    {
      classes: classesRule(),
      columns: names,
      categories: rules.mapOf(rules.either(labelsRule(), rules.oneOf("codes"))),
      categoryColumns: names,
      missing: rules.rule<number>("a number", (value) => typeof value === "number"),
      iterations: rules.either(rules.integer(1), rules.oneOf("best", "all")),
    },
    options,
  );
}

/** For an option that does not suit the file. `fault` follows the option's name. */
export function unsuitable(option: keyof ImportOptions, fault: string | Message): SepalError {
  return new SepalError("invalid-option", message`For this model, ${{ option }} ${fault}.`, {
    option,
  });
}

/** The number of rounds to keep, of those in the file. */
export function roundsToKeep(
  { iterations = "best" }: ImportOptions,
  total: number,
  best = total,
): number {
  if (typeof iterations === "string") return iterations === "best" ? best : total;
  if (iterations <= total) return iterations;
  throw unsuitable("iterations", `must be at most ${total}, not ${iterations}`);
}
