// Decides how each column reaches the trees, from the splits that are made on it.
import { message, SepalError, show, showList } from "@sepal/linalg";
import type { CategoryBins } from "../boosting/categories.js";
import type { Coercion } from "../boosting/coercion.js";
import { categoryTexts } from "./category-texts.js";
import { findColumn } from "./column-names.js";
import { type ColumnUse, columnUses } from "./column-use.js";
import { type ImportOptions, unsuitable } from "./options.js";
import { type SourceModel, unsupported } from "./source-model.js";

export interface EncodedColumn {
  readonly use: ColumnUse;
  /** For a column of text. The bin of each is its code plus 1. */
  readonly texts?: readonly string[];
  readonly bins: CategoryBins | null;
  /** The bin of each code that a row can have and a split can test. */
  readonly binOf?: ReadonlyMap<number, number>;
  readonly coercion: Coercion;
}

function sortedCodes({ codes }: ColumnUse): number[] {
  return [...codes].sort((a, b) => a - b);
}

function encodeColumn(
  use: ColumnUse,
  name: string,
  texts: readonly string[] | undefined,
  { codeCoercion, missing }: SourceModel,
): EncodedColumn {
  const { zeroIsMissing } = use;
  if (zeroIsMissing && use.zeroIsNumber)
    throw unsupported(
      `a model in which only some trees take 0 in ${show(name)} for a missing value`,
    );
  if (texts) {
    // A text that is in no bin counts as missing.
    const missingCode = zeroIsMissing ? 0 : missing;
    const bins = texts.map((text, code) => (code === missingCode ? [] : [text]));
    const binOf = new Map(texts.map((_, code) => [code, code + 1]));
    return { use, texts, bins: use.isUsed ? bins : null, binOf, coercion: "none" };
  }
  if (!use.hasSets) return { use, bins: null, coercion: zeroIsMissing ? "zeroAsMissing" : "none" };
  if (use.hasThresholds)
    throw unsupported(`a model that takes ${show(name)} both as a number and as a category`);
  const codes = sortedCodes(use);
  const binOf = new Map(codes.map((code, index) => [code, index + 1]));
  return { use, bins: codes.map((code) => [String(code)]), binOf, coercion: codeCoercion };
}

/** The names of each column's categories: the user's, or else the file's. */
function categoriesOf(
  recorded: SourceModel["categories"],
  uses: readonly ColumnUse[],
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
    const least = Math.max((sortedCodes(uses[col]).at(-1) ?? -1) + 1, texts.get(col)?.length ?? 0);
    if (labels.length < least)
      throw unsuitable("categories", `needs ${least} or more names for ${show(name)}`);
    texts.set(col, categoryTexts(labels));
  }
  // To take codes unasked would misread categories such as 10, 20 and 30, with no error.
  const lost = names.filter((_, col) => texts.get(col) === null && uses[col].isUsed);
  if (lost.length === 0) return texts;
  throw new SepalError(
    "invalid-option",
    message`The file has no sound record of the categories of ${showList(lost)}. For each such column, give ${{ option: "categories" }} the names in the order of cat.categories in pandas, or "codes" if rows will have the codes.`,
    { option: "categories", columns: lost },
  );
}

export function encodeColumns(
  source: SourceModel,
  names: readonly string[],
  options: ImportOptions,
): EncodedColumn[] {
  const uses = columnUses(source.trees, names.length);
  const texts = categoriesOf(source.categories, uses, names, options);
  return names.map((name, col) =>
    encodeColumn(uses[col], name, texts.get(col) ?? undefined, source),
  );
}
