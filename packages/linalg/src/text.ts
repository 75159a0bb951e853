const SHOWN_CHARACTERS = 60;
const SHOWN_ITEMS = 8;

/** Control characters, line separators and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Text with every character that could steer a terminal written as an escape. */
export function printable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A user's value as a message shows it: quoted if text, short, and safe to print. */
export function show(value: unknown): string {
  if (Array.isArray(value)) {
    return `[${showList(value, (item) => (Array.isArray(item) ? "[…]" : show(item)))}]`;
  }
  if (typeof value === "function") return "a function";
  if (value instanceof Date) return "a date";
  if (typeof value === "object" && value !== null) return "an object";
  return typeof value === "string" ? showText(value) : String(value);
}

export function showText(value: string): string {
  const short = value.length > SHOWN_CHARACTERS ? `${value.slice(0, SHOWN_CHARACTERS)}…` : value;
  return `'${printable(short)}'`;
}

/** The first few values, and how many more there are. */
export function showList<T>(
  values: readonly T[],
  format: (value: T) => string = show,
  most = SHOWN_ITEMS,
): string {
  const shown = values.slice(0, most).map((value) => format(value));
  const rest = values.length - shown.length;
  return shown.join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** Orders text by code point, as Python does. `<` compares UTF-16 units, which misplaces emoji. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) {
      return (a.codePointAt(i) as number) - (b.codePointAt(i) as number);
    }
  }
  return a.length - b.length;
}
