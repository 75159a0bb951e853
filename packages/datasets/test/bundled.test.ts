import { createHash } from "node:crypto";
import { loadBreastCancer, loadDiabetes, loadDigits, loadIris, loadWine } from "@sepal/datasets";
import { expect, test } from "vitest";
import { fixture } from "../../../testing/index.js";

const digests = fixture(import.meta.url, "bundled");

test.each([
  ["iris", loadIris, 150, 5, "species", "setosa"],
  ["wine", loadWine, 178, 14, "cultivar", "class_0"],
  ["breast-cancer", loadBreastCancer, 569, 31, "diagnosis", "malignant"],
  ["digits", loadDigits, 1797, 65, "digit", 0],
  ["diabetes", loadDiabetes, 442, 11, "progression", 151],
])("%s has scikit-learn's values, bit for bit", (name, load, rows, cols, label, first) => {
  const table = load();
  const hash = createHash("sha256");
  for (const { values } of table.columns) hash.update(values);
  expect(hash.digest("hex")).toBe(digests[name]);
  expect([table.rowCount, table.columns.length]).toEqual([rows, cols]);
  expect(Object.entries(table.toRecords()[0]).at(-1)).toEqual([label, first]);
});

test("writing into one copy of a bundled table does not reach the next", () => {
  loadIris().columns[0].values.fill(0);
  expect(loadIris().column("sepal_length")[0]).toBe(5.1);
});
