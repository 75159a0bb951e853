import type { Table } from "@sepal/datasets";
import { looseName, show, showList } from "@sepal/linalg";
import type { AutoPrepareDetails, FittedTransformer, Model, PipelineDetails } from "@sepal/models";
import { count } from "../terminal/output.js";

/** Names the texts that a model has learnt nothing of, since a misspelt one changes a prediction. */
export function unknownCategories(model: Model, X: Table): string[] {
  const first = (model as Partial<PipelineDetails>).steps?.[0];
  if (first?.kind !== "autoPrepare") return [];
  const { categories: learnt } = first as FittedTransformer & AutoPrepareDetails;
  return X.columns.flatMap(({ name, values, categories }, col) => {
    const known = learnt[col];
    if (!categories || !known) return [];
    const isUnknown = categories.map((text) => !known.includes(looseName(text)));
    const codes = values.filter((code) => isUnknown[code]);
    if (codes.length === 0) return [];
    const texts = showList([...new Set(codes)], (code) => show(categories[code]));
    return `In ${count(codes.length, "row")}, ${show(name)} is a text that was rare or absent in training, and counts as no category: ${texts}.`;
  });
}
