// Decides how each column reaches the trees, from the splits that are made on it.
import { message, SepalError, show, showList } from "@sepal/linalg";
import type { CategoryBins } from "../boosting/categories.js";
import type { Coercion } from "../boosting/coercion.js";
import { categoryTexts } from "./category-texts.js";
import { findColumn } from "./column-names.js";
import { type ImportOptions, unsuitable } from "./options.js";
import { isSplit, type SourceModel, type SourceSplit, unsupported } from "./source-model.js";

export interface EncodedColumn {
  readonly splits: readonly SourceSplit[];
  /** For a column of text. The bin of each is its code plus 1. */
  readonly texts?: readonly string[];
  readonly bins: CategoryBins | null;
  /** The bin of each code that a row can have and a split can test. */
  readonly binOf?: ReadonlyMap<number, number>;
  readonly coercion: Coercion;
}

function codesIn(splits: readonly SourceSplit[]): number[] {
  const codes = new Set<number>();
  for (const { test } of splits)
    if (typeof test !== "number") for (const code of test) codes.add(code);
  return [...codes].sort((a, b) => a - b);
}

/** Whether 0 must become a missing value, as some split sends it against its threshold. */
function takesZeroAsMissing(splits: readonly SourceSplit[], name: string): boolean {
  const differing = splits.filter(
    ({ test, missingRight }) =>
      (typeof test === "number" ? test < 0 : test.includes(0)) !== missingRight,
  );
  if (!differing.some(({ zeroIsMissing }) => zeroIsMissing)) return false;
  if (differing.every(({ zeroIsMissing }) => zeroIsMissing)) return true;
  throw unsupported(`a model in which only some trees take 0 in ${show(name)} for a missing value`);
}

function encodeColumn(
  splits: readonly SourceSplit[],
  name: string,
  texts: readonly string[] | undefined,
  codeCoercion: Coercion,
): EncodedColumn {
  const zeroIsMissing = takesZeroAsMissing(splits, name);
  if (texts) {
    // A text that is in no bin counts as missing.
    const bins = texts.map((text, code) => (zeroIsMissing && code === 0 ? [] : [text]));
    const binOf = new Map(texts.map((_, code) => [code, code + 1]));
    return { splits, texts, bins: splits.length > 0 ? bins : null, binOf, coercion: "none" };
  }
  const thresholdCount = splits.filter(({ test }) => typeof test === "number").length;
  if (thresholdCount === splits.length)
    return { splits, bins: null, coercion: zeroIsMissing ? "zeroAsMissing" : "none" };
  if (thresholdCount > 0)
    throw unsupported(`a model that takes ${show(name)} both as a number and as a category`);
  const codes = codesIn(splits);
  const binOf = new Map(codes.map((code, index) => [code, index + 1]));
  return { splits, bins: codes.map((code) => [String(code)]), binOf, coercion: codeCoercion };
}

/** The names of each column's categories: the user's, or else the file's. */
function categoriesOf(
  recorded: SourceModel["categories"],
  splits: readonly SourceSplit[][],
  names: readonly string[],
  options: ImportOptions,
): SourceModel["categories"] {
  const texts = new Map(recorded);
  for (const [name, labels] of Object.entries(options.categories ?? {})) {
    const col = findColumn(names, name, "categories");
    if (labels === "codes") {
      texts.delete(col);
      continue;
    }
    const least = Math.max((codesIn(splits[col]).at(-1) ?? -1) + 1, texts.get(col)?.length ?? 0);
    if (labels.length < least)
      throw unsuitable("categories", `needs ${least} or more names for ${show(name)}`);
    texts.set(col, categoryTexts(labels));
  }
  // To take codes unasked would misread categories such as 10, 20 and 30, with no error.
  const lost = names.filter((_, col) => texts.get(col) === null && splits[col].length > 0);
  if (lost.length === 0) return texts;
  throw new SepalError(
    "invalid-option",
    message`The file has no sound record of the categories of ${showList(lost)}. For each such column, give ${{ option: "categories" }} the names in the order of cat.categories in pandas, or "codes" if rows will have the codes.`,
    { option: "categories", columns: lost },
  );
}

export function encodeColumns(
  { trees, categories, codeCoercion }: SourceModel,
  names: readonly string[],
  options: ImportOptions,
): EncodedColumn[] {
  const splits = names.map((): SourceSplit[] => []);
  for (const { nodes } of trees)
    for (const node of nodes) if (isSplit(node)) splits[node.feature].push(node);
  const texts = categoriesOf(categories, splits, names, options);
  return names.map((name, col) =>
    encodeColumn(splits[col], name, texts.get(col) ?? undefined, codeCoercion),
  );
}
