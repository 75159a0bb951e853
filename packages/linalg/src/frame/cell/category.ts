import { isMissing } from "./missing.js";
import type { ColumnSchema } from "./schema.js";
import { truthOf } from "./truth.js";

/** A name or category without what people vary when they type it: case and outer spaces. */
export function looseName(name: string): string {
  return name.trim().normalize().toLowerCase();
}

/** For a column, a space and an underscore are alike too: LightGBM writes the one for the other. */
export function looseColumnName(name: string): string {
  return looseName(name).replaceAll(" ", "_");
}

/** Nor full-width letters, a full stop, the zeros around a number, or a date's midnight. */
function plainSpelling(text: string): string {
  return looseName(text.normalize("NFKC")).replace(
    /^0*(\d+?)(?:\.0*|,00?|(\.\d*[1-9])0*)?$|t00:00:00\.000z$|\.$/,
    "$1$2",
  );
}

/** What spellings of one category have in common, from the strictest likeness to the loosest. */
export function likenesses(categories: readonly string[]): ((text: string) => unknown)[] {
  const truths = categories.map(truthOf);
  const others = truths.filter((truth) => truth === undefined).length;
  // F beside M, or N among the points of the compass, is not false.
  const areTruths = others === 0 || (others === 1 && truths.includes(0) && truths.includes(1));
  return [looseName, plainSpelling, ...(areTruths ? [truthOf] : [])];
}

/** Finds the one category that a text can mean. An exact spelling wins. */
export function categoryFinder(
  categories: readonly string[],
): (text: string) => string | undefined {
  // Free text has no categories, and its long texts are slow to respell.
  if (categories.length === 0) return () => undefined;
  const indexes = [String, ...likenesses(categories)].map((keyOf) => {
    // Null where several categories are alike.
    const index = new Map<unknown, string | null>();
    for (const category of categories) {
      const key = keyOf(category);
      if (key !== undefined) index.set(key, index.has(key) ? null : category);
    }
    return (text: string): string | null | undefined => index.get(keyOf(text));
  });
  return (text) => {
    for (const find of indexes) {
      const found = find(text);
      if (found !== undefined) return found ?? undefined;
    }
    return undefined;
  };
}

/** A cell as text, "" if it is missing, or undefined if it is not a cell. */
export function textOf(cell: unknown): string | undefined {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "";
  if (cell instanceof Date) return cell.toJSON() ?? "";
  return Object(cell) === cell ? undefined : String(cell);
}

/**
 * Converts the cells of a column of text. Each gives the category that it can only mean, its own
 * text if it is new, null if it is missing, or undefined if it is not a cell.
 */
export function textConverter(column: ColumnSchema): (cell: unknown) => string | null | undefined {
  const { categories = [] } = column;
  let find: ReturnType<typeof categoryFinder> | undefined;
  const exact = new Set(categories);
  return (cell) => {
    if (typeof cell === "string" && (column.verbatim || exact.has(cell))) return cell;
    const text = textOf(cell)?.trim();
    if (text === undefined) return undefined;
    if (isMissing(text, column.notation) && !(text && exact.has(text))) return null;
    // Most cells are spelt exactly, and the indexes of other spellings are slow to make.
    find ??= categoryFinder(categories);
    return find(text) ?? text;
  };
}
