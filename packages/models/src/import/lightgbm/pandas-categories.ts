// The file's last line lists the categories of each column that had pandas' category type, in the
// columns' order. It does not say which columns those were.
import { message, SepalError, showList } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { categoryTexts } from "../category-texts.js";
import { findColumn } from "../column-names.js";
import { type ImportOptions, unsuitable } from "../options.js";
import { damaged } from "../source-model.js";

export const CATEGORIES_KEY = "\npandas_categorical:";

/** What training saw of a column. */
interface Seen {
  readonly isCategorical: boolean;
  /** The fewest categories that its values could be the codes of. */
  readonly leastCategories: number;
}

/** From "none" for a constant, "[least:greatest]" for numbers, or codes between colons. */
function seenIn(info: string): Seen {
  if (info === "none") return { isCategorical: false, leastCategories: 0 };
  const isCategorical = !info.startsWith("[");
  const values = (isCategorical ? info : info.slice(1, -1)).split(":").map(Number);
  const areCodes = isCategorical || values.every((value) => Number.isInteger(value) && value >= 0);
  const greatest = values.reduce((a, b) => Math.max(a, b));
  return { isCategorical, leastCategories: areCodes ? greatest + 1 : Number.POSITIVE_INFINITY };
}

function listsIn(ending: string): string[][] {
  const start = ending.lastIndexOf(CATEGORIES_KEY);
  if (start < 0) return [];
  let lists: unknown;
  try {
    lists = JSON.parse(ending.slice(start + CATEGORIES_KEY.length)) ?? [];
  } catch (cause) {
    throw damaged("pandas_categorical is not JSON", cause);
  }
  if (rules.violation(rules.listOf(rules.listOf(rules.label())), lists))
    throw damaged("pandas_categorical is not lists of categories");
  return (lists as string[][]).map(categoryTexts);
}

/** For each list in turn, the next of the candidates that it fits. Lists that find none are left out. */
function earliestFits(
  lists: readonly string[][],
  candidates: readonly number[],
  seen: readonly Seen[],
): number[] {
  const found: number[] = [];
  for (const col of candidates)
    if (seen[col].leastCategories <= lists[found.length]?.length) found.push(col);
  return found;
}

/**
 * Whether a column of numbers suits a list better than the categorical one that was found for it, as
 * where `categorical_feature` named a column of codes and left out one of pandas' type. Such fits
 * also come by chance, so they count only for a list of numbers: a row's words would be refused.
 */
function hasRival(
  lists: readonly string[][],
  found: readonly number[],
  seen: readonly Seen[],
): boolean {
  return found.some((col, at) => {
    const fitsExactly = ({ leastCategories }: Seen): boolean =>
      leastCategories === lists[at].length;
    if (lists[at].some((text) => Number.isNaN(Number(text)))) return false;
    const between = seen.slice((found[at - 1] ?? -1) + 1, found[at + 1]);
    return seen[col].isCategorical && !fitsExactly(seen[col]) && between.some(fitsExactly);
  });
}

function inferColumns(
  lists: readonly string[][],
  seen: readonly Seen[],
  declared: ReadonlySet<string>,
): number[] {
  const all = seen.map((_, col) => col);
  const categorical = all.filter((col) => seen[col].isCategorical || declared.has(String(col)));
  // The others can be ordered categories, which LightGBM splits as numbers.
  for (const candidates of [categorical, all]) {
    const first = earliestFits(lists, candidates, seen);
    if (first.length < lists.length) continue;
    const last = earliestFits([...lists].reverse(), [...candidates].reverse(), seen).reverse();
    if (first.every((col, at) => col === last[at]) && !hasRival(lists, first, seen)) return first;
    throw new SepalError(
      "invalid-option",
      message`The file has ${lists.length} lists of categories, which start with ${showList(lists.map(([text]) => text))}, and does not say whose they are. Give ${{ option: "categoryColumns" }} the columns that had pandas' category type.`,
      { option: "categoryColumns" },
    );
  }
  throw damaged("pandas_categorical fits none of its columns");
}

/** The categories of each column that has them. `ending` is the text after the trees. */
export function pandasCategories(
  ending: string,
  featureInfos: readonly string[],
  names: readonly string[],
  { categoryColumns }: ImportOptions,
): Map<number, string[]> {
  const lists = listsIn(ending);
  const seen = featureInfos.map(seenIn);
  // Only the parameters show that a column which is nearly constant was categorical.
  const declared = new Set(/^\[categorical_feature: ([\d,]*)\]/m.exec(ending)?.[1].split(","));
  const cols =
    categoryColumns
      ?.map((name) => findColumn(names, name, "categoryColumns"))
      .sort((a, b) => a - b) ?? inferColumns(lists, seen, declared);
  if (cols.length !== lists.length || earliestFits(lists, cols, seen).length < lists.length) {
    throw unsuitable(
      "categoryColumns",
      `must name a column that fits each of its ${lists.length} lists of categories`,
    );
  }
  return new Map(cols.map((col, at) => [col, lists[at]]));
}
