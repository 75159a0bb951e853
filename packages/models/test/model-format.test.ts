// A reader written from docs/model-format.md alone, so that the page is known to be enough.
import { gradientBoostingRegressor, saveModel } from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose, type Json } from "../../../testing/index.js";

function unpack(text: string, length: number): number[] {
  const bytes = Buffer.from(text, "base64");
  let at = 0;
  return Array.from({ length }, () => {
    let code = 0;
    for (let place = 1, byte = 128; byte >= 128; place *= 128) {
      byte = bytes[at++];
      code += (byte % 128) * place;
    }
    if (code > 0) return code % 2 ? (code - 1) / 2 : -code / 2;
    at += 8;
    return bytes.readDoubleLE(at - 8);
  });
}

function revive(_: string, value: Json): Json {
  if (value?.packed !== undefined) return unpack(value.packed, value.length);
  if (value?.base64 !== undefined) {
    const { buffer } = Uint8Array.from(Buffer.from(value.base64, "base64"));
    return [...new (value.$ === "int32" ? Int32Array : Float64Array)(buffer)];
  }
  if (value?.$ !== "records") return value;
  const records = value.fields[0].lengths.map(() => ({}));
  for (const { name, lengths, values, codes } of value.fields) {
    const numbers = codes?.map((code: number) => values[code]) ?? values;
    for (const [index, length] of lengths.entries())
      records[index][name] = numbers.splice(0, length);
  }
  return records;
}

function leafValue(
  { nodes, thresholds, values, sets }: Json,
  categories: Json,
  row: Json[],
): number {
  let node = 0;
  while (nodes[2 * node] >= 0) {
    const split = nodes[2 * node];
    const cell = row[split >> 2];
    let goesRight = cell === null ? split & 1 : Number(cell > thresholds[node]);
    if (split & 2) {
      const bit = 1 + categories[split >> 2].findIndex((bin: string[]) => bin.includes(cell));
      goesRight =
        bit === 0 ? split & 1 : (sets[8 * thresholds[node] + (bit >> 5)] >>> (bit & 31)) & 1;
    }
    node = nodes[2 * node + 1] + goesRight;
  }
  return values[nodes[2 * node + 1]];
}

test("the documented format gives a boosted model's predictions, with categories and missing values", () => {
  const rows = Array.from({ length: 1200 }, (_, row) => [
    row % 11 ? (row * 37) % 101 : null,
    row % 13 ? `shop ${row % 40}` : null,
  ]);
  const y = rows.map(([size], row) => Number(size ?? 200) / 10 + ((row % 40) % 3));
  const model = gradientBoostingRegressor({ maxIter: 20 }).fit(rows, y);
  const { baseline, trees, categories } = JSON.parse(saveModel(model), revive).model.state;
  const query = [...rows, [5, "a new shop"]];
  expect(trees.some(({ sets }: Json) => sets.length > 0)).toBe(true);
  expectClose(
    query.map((row) =>
      trees.reduce(
        (sum: number, tree: Json) => sum + leafValue(tree, categories, row),
        baseline[0],
      ),
    ),
    model.predict(query),
  );
});
