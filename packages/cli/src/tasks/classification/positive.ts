import { looseName, SepalError, show, showList } from "@sepal/linalg";
import type { Label } from "@sepal/models";

/** Labels that mean "this is one of them", and their opposites. */
const YES = ["true", "1", "yes", "y", "positive"];

const NO = ["false", "0", "no", "n", "negative", "-1"];

export function findPositive(classes: readonly Label[], target: string, named?: string): Label {
  const among = (words: readonly string[]): Label | undefined =>
    classes.find((label) => words.includes(looseName(String(label))));
  if (named === undefined) return among(YES) ?? classes[0];
  const word = looseName(named);
  // A reader turns "True" and "1.0" into values that are spelt otherwise.
  const synonyms = [YES, NO].find((words) => words.includes(word)) ?? [];
  const found =
    among([word]) ??
    classes.find((label) => label === Number(word || Number.NaN)) ??
    among(synonyms);
  if (found !== undefined) return found;
  throw new SepalError(
    "invalid-option",
    `--positive is ${show(named)}, but the values of ${show(target)} are ${showList(classes)}.`,
  );
}
