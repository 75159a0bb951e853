// NA is R's missing value, and also North America, Namibia and sodium.
import { message, show } from "@sepal/linalg";
import { isMissing } from "@sepal/linalg/cells";
import type { Context } from "./context.js";

const CODE = /^[A-Z][A-Z\d]{1,4}$/;
/** The sales regions that NA is one of. */
const REGION = /^(?:EU|EMEA|APAC|APJ|LATAM)$/;
/** The usual markers that are also words. */
const WORD = /^[a-z]+$/i;

/** Those of a column's texts that look like a usual marker but are values. A doubt gets a warning. */
export function valuesAmongMarkers(
  name: string,
  texts: readonly string[],
  { options, warnings }: Context,
): string[] {
  if (options.usualMissing !== undefined) return [];
  const words = texts.filter(
    (text) => isMissing(text) && WORD.test(text) && !options.missing?.includes(text),
  );
  if (words.length === 0) return [];
  const others = texts.filter((text) => !isMissing(text, options));
  const hasEmptyCells = texts.includes("");
  const hasRegion = others.some((text) => REGION.test(text));
  const isAmongCodes =
    words.includes("NA") &&
    (hasRegion ||
      (others.some(({ length }) => length === 2) && others.every((text) => CODE.test(text))));
  if (isAmongCodes && (hasEmptyCells || hasRegion)) {
    warnings.push(
      message`Column ${show(name)} has 'NA' among codes such as ${show(others[0])}, so it is read as one. ${{ option: "missing", value: "NA" }} if it marks a missing value.`,
    );
    return ["NA"];
  }
  if (isAmongCodes || (hasEmptyCells && others.length > 0)) {
    warnings.push(
      message`In column ${show(name)}, ${show(isAmongCodes ? "NA" : words[0])} is read as a missing value. ${{ option: "usualMissing", value: false }} if it is a value.`,
    );
  }
  return [];
}
