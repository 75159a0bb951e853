// Numbers alone never prove an id: hours of study may well run 1, 2, 3. So a column of numbers needs
// a name that says so too. Text needs none, since a model can learn nothing from text that is unique.
import type { Column } from "@sepal/linalg";
import { type Profile, profileOf } from "./profile.js";

/** The share of cells that must be distinct. Real ids repeat a little, as rows get entered twice. */
const MIN_DISTINCT_SHARE = 0.9;
/** Without a telling name: in fewer rows, categories may all differ and counts may rise by chance. */
const MIN_ROWS_UNNAMED = 10;

const THING =
  "row|record|entry|obs|observation|case|sample|subject|participant|respondent|patient|passenger|" +
  "person|user|member|customer|client|employee|student|account|order|invoice|transaction|loan|" +
  "policy|claim|ticket|item|product|serial";
const NUMBER = "number|num|no|nr|key|index|idx";

// These are matched against a name's words, in lower case and joined by spaces.
const SAYS_ID = new RegExp(
  [
    "(?:^| )(?:id|uid|uuid|guid|identifier)$|^id ",
    `^(?:${THING}) ?(?:id|code number|${NUMBER})$`,
    "^(?:row ?names?|s[lr]? no|unnamed 0)$",
  ].join("|"),
);
/** Names that a stock index or an amount could have too, and names with no letter, such as "#". */
const MAY_BE_ID = new RegExp(`^(?:${THING}|${NUMBER}|)$`);
/** What programs call a first column that has no name. */
const PLACEHOLDER = /^(?:column|col|field|v)? ?[01]$/;

function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

function isWhole({ values }: Column): boolean {
  return values.every((value) => Number.isInteger(value) || Number.isNaN(value));
}

/** Whether the values start by `latest` and are as dense as row numbers, shuffled or filtered. */
function numbersRows({ values, present }: Profile, latest: number): boolean {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low >= 0 && low <= latest && high - low < 2 * present;
}

type Hint = "id" | "maybe" | "placeholder" | "none";

function hintOf(name: string): Hint {
  const words = wordsOf(name);
  if (SAYS_ID.test(words)) return "id";
  if (MAY_BE_ID.test(words)) return "maybe";
  // R calls row numbers that it has read back X. In lower case, that is a measurement.
  return PLACEHOLDER.test(words) || name === "X" ? "placeholder" : "none";
}

export function isIdColumn(column: Column | Profile): boolean {
  const hint = hintOf(column.name);
  const isText = column.kind === "string";
  if (!isText && (hint === "none" || column.kind !== "number" || !isWhole(column))) return false;
  const profile = "ranks" in column ? column : profileOf(column);
  const { count, present } = profile;
  if (count < 2 || count < MIN_DISTINCT_SHARE * present) return false;
  if (hint === "id") return true;
  if (hint === "maybe") return isText || (count === present && numbersRows(profile, present));
  return present >= MIN_ROWS_UNNAMED && (isText || (count === present && numbersRows(profile, 1)));
}
