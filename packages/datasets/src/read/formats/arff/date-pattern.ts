import { parseDate } from "@sepal/linalg/cells";

/** A run of one letter, quoted text, or any other character. */
const PIECE = /([a-z])\1*|'[^']*'|./gis;

const NUMBER_LETTERS = "yMdHkhKmsS";
const WORD = "([a-z]+)\\.?";
const ZONE = "((?:Z|UTC|GMT)?(?:[-+]\\d\\d(?::?\\d\\d)?)?)";
const OTHER_LETTERS: Record<string, string> = {
  M: WORD,
  E: WORD,
  a: "([ap]m)",
  z: ZONE,
  Z: ZONE,
  X: ZONE,
};

/**
 * A reader of dates in a pattern of Java's `SimpleDateFormat`, which gives NaN for any other text.
 * Undefined if the pattern has a field that is not known here, such as the week of the year.
 */
export function dateReader(pattern: string): ((text: string) => number) | undefined {
  const pieces: string[] = pattern.match(PIECE) ?? [];
  const isField = (piece: string): boolean => /^[a-z]/i.test(piece);
  const isNumber = (piece = " "): boolean =>
    NUMBER_LETTERS.includes(piece[0]) && !piece.startsWith("MMM");
  const letters = pieces.filter(isField).map(([letter]) => letter);
  const isKnown = (letter: string): boolean => isNumber(letter) || letter in OTHER_LETTERS;
  if (!letters.every(isKnown) || new Set(letters).size < letters.length) return undefined;

  const sources = pieces.map((piece, i) => {
    if (!isField(piece)) {
      const literal = piece === "''" ? "'" : piece.replaceAll("'", "");
      return literal.replace(/[^\w\s]/g, "\\$&");
    }
    if (!isNumber(piece)) return OTHER_LETTERS[piece[0]];
    // A field's width counts only where no mark divides it from the next.
    return isNumber(pieces[i + 1]) ? `(\\d{${piece.length}})` : "(\\d{1,9})";
  });
  const form = new RegExp(`^${sources.join("")}$`, "i");
  return (text) => {
    const found = form.exec(text);
    return found
      ? timeOf(Object.fromEntries(letters.map((letter, i) => [letter, found[i + 1]])))
      : Number.NaN;
  };
}

/** Spells the fields in one way that the reader of cells knows, which checks them. */
function timeOf(fields: Record<string, string | undefined>): number {
  const {
    y = "1970",
    M = "1",
    d = "1",
    H,
    k,
    h,
    K,
    m = "0",
    s = "0",
    S = "0",
    a,
    z,
    Z,
    X,
  } = fields;
  const halfDay = h ?? K;
  const hour = halfDay ?? H ?? (k === "24" ? "0" : k) ?? "0";
  const clock = `${hour}:${m.padStart(2, "0")}:${s.padStart(2, "0")}.${S.padStart(3, "0")}`;
  const half = halfDay ? (a ?? "am") : "";
  return parseDate(`${d}/${M}/${y} ${clock}${half}${z ?? Z ?? X ?? ""}`)?.dayFirst ?? Number.NaN;
}
