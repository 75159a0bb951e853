import type { Table } from "@sepal/datasets";
import { show, showList } from "@sepal/linalg";
import { textConverter } from "@sepal/linalg/cells";
import type { Predictor } from "@sepal/models";
import { isFreeText } from "@sepal/models/internal";
import { count } from "../terminal/output.js";

/** Names the texts that a model has learnt nothing of, since a misspelt one changes a prediction. */
export function unknownCategories(model: Predictor, X: Table): string[] {
  return model.schema.columns.flatMap((column, col) => {
    const { name, values, categories } = X.columns[col];
    if (!categories || !column.categories?.length || isFreeText(categories)) return [];
    const known = new Set<unknown>([null, ...column.categories]);
    const convert = textConverter(column);
    const isUnknown = categories.map((text) => !known.has(convert(text)));
    const codes = values.filter((code) => isUnknown[code]);
    if (codes.length === 0) return [];
    const texts = showList([...new Set(codes)], (code) => show(categories[code]));
    return `In ${count(codes.length, "row")}, ${show(name)} is a text that was rare or absent in training, and counts as no category: ${texts}.`;
  });
}
