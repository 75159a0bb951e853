import { message, printable } from "@sepal/linalg";
import { invalidFile } from "../../source.js";

/** Values that JSON.parse would round or refuse: long integers, and Python's NaN and Infinity. */
const FRAGILE = /[:,[]\s*(?:-?\d{16}|NaN|-?Infinity)/;
const STRING_OR_FRAGILE =
  /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\w.+-])(-?\d{16,}(?![\d.eE])|NaN|-?Infinity)/g;

/**
 * An object lists keys such as "2019" first and in order of size, whatever the file's order. A space
 * in front prevents that, and is trimmed like any other when the key becomes a name or a cell.
 */
const NUMBER_KEY = /([{,]\s*")(?= *\d+"\s*:)/g;

export function withFragileQuoted(text: string): string {
  if (!FRAGILE.test(text)) return text;
  return text.replace(STRING_OR_FRAGILE, (token, fragile) => (fragile ? `"${fragile}"` : token));
}

/** `line` and `row` are given where the text is one line of a file. */
export function parseJson(text: string, line?: number, row?: number): unknown {
  const safe = withFragileQuoted(text.replace(NUMBER_KEY, "$1 "));
  try {
    return JSON.parse(safe);
  } catch (error) {
    const reason = (error as SyntaxError).message;
    const position = /position (\d+)/.exec(reason)?.[1];
    const at = line ?? (position && safe.slice(0, Number(position)).split("\n").length);
    const remedy = line ? message` ${{ option: "skipLines", value: line }} to leave it out.` : "";
    throw invalidFile(
      message`The file is not valid JSON${at ? ` in line ${at}` : ""}: ${printable(reason)}.${remedy}`,
      { cause: error, ...(row !== undefined && { rows: [row] }) },
    );
  }
}
