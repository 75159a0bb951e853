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
  "policy|claim|ticket|item|product|serial|sr|sl|s";
const NUMBER = "number|num|no|nr|key|index|code number";

/** These are matched against a name's words, in lower case and joined by spaces. */
const SAYS_ID = new RegExp(
  `(?:^| )(?:id|uid|uuid|guid|identifier)$|^id |^(?:${THING}) ?(?:id|${NUMBER})$|^row ?names?$`,
);
/** Such as a stock index might have too, or what programs call a column that has no name. */
const MAY_BE_ID = new RegExp(`^(?:${THING}|${NUMBER}|idx|unnamed(?: \\d+)?|)$`);
const SAYS_NOTHING = /^(?:(?:column|col|field|v|x) ?[01]|[01]|x)$/;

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

/** Whether the values are about as dense as row numbers are, in any order and after some filtering. */
function numbersRows({ values, present }: Profile): boolean {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low >= 0 && high - low < 2 * present && low <= present;
}

function countsFromStart({ values }: Column): boolean {
  return (
    (values[0] === 0 || values[0] === 1) && values.every((value, row) => value === values[0] + row)
  );
}

export function isIdColumn(column: Column | Profile): boolean {
  const words = wordsOf(column.name);
  const saysId = SAYS_ID.test(words);
  const isNamedSo = saysId || MAY_BE_ID.test(words);
  if (column.kind !== "string") {
    if (column.kind !== "number") return false;
    // In lower case, x is a measurement. R gives the capital to row numbers that it has read back.
    if (SAYS_NOTHING.test(words) && column.name !== "x") {
      return column.values.length >= MIN_ROWS_UNNAMED && countsFromStart(column);
    }
    if (!isNamedSo || !isWhole(column)) return false;
  }
  const profile = "ranks" in column ? column : profileOf(column);
  const { count, present } = profile;
  if (count < 2 || count < MIN_DISTINCT_SHARE * present) return false;
  if (column.kind === "string") return isNamedSo || present >= MIN_ROWS_UNNAMED;
  return saysId || (count === present && (numbersRows(profile) || isUnnamed(words)));
}

/** pandas and R write their row labels under no name, however the rows were sampled or sorted. */
function isUnnamed(words: string): boolean {
  return words === "" || words === "unnamed 0";
}
