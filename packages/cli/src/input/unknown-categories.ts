import type { Table } from "@sepal/datasets";
import { show, showList } from "@sepal/linalg";
import { textConverter } from "@sepal/linalg/cells";
import type { Predictor } from "@sepal/models";
import { count } from "../terminal/output.js";

/** More notes would hide the result. */
const MOST_NOTES = 3;

/** Names the texts that a model has learnt nothing of, since a misspelt one changes a prediction. */
export function unknownCategories(model: Predictor, X: Table): string[] {
  const found = model.schema.columns.flatMap((column, col) => {
    const { name, values, categories } = X.columns[col];
    if (!categories || !column.categories?.length || column.openEnded) return [];
    const known = new Set<unknown>([null, ...column.categories]);
    const convert = textConverter(column);
    const isUnknown = categories.map((text) => !known.has(convert(text)));
    const codes = values.filter((code) => isUnknown[code]);
    if (codes.length === 0) return [];
    const texts = showList([...new Set(codes)], (code) => show(categories[code]));
    return { name, rows: codes.length, texts };
  });
  const rest = found.sort((a, b) => b.rows - a.rows).splice(MOST_NOTES);
  const others = showList(rest, ({ name, rows }) => `${show(name)} (${count(rows, "row")})`);
  return found
    .map(
      ({ name, rows, texts }) =>
        `In ${count(rows, "row")}, ${show(name)} is a text that was rare or absent in training, and counts as no category: ${texts}.`,
    )
    .concat(rest.length > 0 ? `There are such texts in ${others} too.` : []);
}
