import { readdirSync, readFileSync } from "node:fs";
import type { ColumnSchema, Notation } from "@sepal/linalg";
import { convertValue, textConverter } from "@sepal/linalg/cells";
import { expect, test } from "vitest";

const number = (notation?: Notation): ColumnSchema => ({ name: "v", kind: "number", notation });
const date = (notation?: Notation): ColumnSchema => ({ name: "v", kind: "date", notation });
const truth: ColumnSchema = { name: "v", kind: "boolean" };
const percent = number({ unit: "%", largestFraction: 1 });
const REFUSED = undefined;

test.each<[unknown, ColumnSchema, number | undefined]>([
  [" 4 ", number(), 4],
  [4n, number(), 4],
  ["1,5", number({ decimal: "." }), 1.5],
  ["850.500", number({ decimal: "," }), 850_500],
  ["850.500", number(), 850.5],
  ["1,234", number({ decimal: "." }), 1234],
  ["1,234", number(), REFUSED],
  [850.5, number({ decimal: "," }), 850.5],
  ["four", number(), REFUSED],
  [[4], number(), REFUSED],
  [new Date(4), number(), REFUSED],
  ["yes", number(), REFUSED],
  ["yes", { ...number(), binary: true }, 1],
  ["", number(), Number.NaN],
  ["n.a.", number(), Number.NaN],
  [-999, number({ missing: ["-999"] }), Number.NaN],
  ["-999.0", number({ missing: ["-999"] }), Number.NaN],
  [0, number({ missing: [""] }), 0],
  ["450 g", number({ unit: "kg" }), 0.45],
  ["2", number({ unit: "kg" }), 2],
  ["450 m", number({ unit: "kg" }), REFUSED],
  ["450g", number({ unit: "kg" }), 0.45],
  ["450 g", number(), REFUSED],
  ["5 USD", number({ unit: "$" }), 5],
  ["5 €", number({ unit: "$" }), REFUSED],
  ["7.5%", percent, 0.075],
  [0.075, percent, 0.075],
  ["7.5", percent, REFUSED],
  [7.5, percent, REFUSED],
  ["Y", truth, 1],
  [0, truth, 0],
  [2, truth, REFUSED],
  ["11/02/2023", date({ dateOrder: "dmy" }), Date.UTC(2023, 1, 11)],
  ["02/25/2023", date({ dateOrder: "dmy" }), Date.UTC(2023, 1, 25)],
  ["11.02.2023", date(), REFUSED],
  ["2023-02-11T00:00:00.000Z", date(), Date.UTC(2023, 1, 11)],
  [20231105, date(), Date.UTC(2023, 10, 5)],
  [1_699_142_400_001, date(), 1_699_142_400_001],
  [1_699_142_400, date(), REFUSED],
  [45_376, date(), REFUSED],
  ["call back", { name: "v" }, Number.NaN],
])("%o in %j is %s", (cell, column, value) => {
  expect(convertValue(cell, column)).toBe(value);
});

test.each<[unknown, string[], string | null | undefined]>([
  [" RED ", ["Blue", "Red"], "Red"],
  ["Ｒｅｄ.", ["Blue", "Red"], "Red"],
  ["green", ["Blue", "Red"], "green"],
  [" Bb", ["BB", "Bb", "bb"], "Bb"],
  ["bB", ["BB", "Bb", "bb"], "bB"],
  ["1.0", ["0", "1", "3+"], "1"],
  ["1,0", ["0", "1", "3+"], "1"],
  ["1,000", ["0", "1", "3+"], "1,000"],
  [2, ["01", "02", "X9"], "02"],
  ["01", ["01", "1"], "01"],
  ["10", ["1", "100"], "10"],
  ["9007199254740993", ["9007199254740992"], "9007199254740993"],
  [true, ["No", "Yes"], "Yes"],
  ["0", ["No", "No phone", "Yes"], "No"],
  ["N", ["F", "M"], "N"],
  ["F", ["E", "N", "S", "W"], "F"],
  [new Date("2024-03-25"), ["2024-03-25"], "2024-03-25"],
  ["NA", ["EU", "NA"], "NA"],
  ["NA", ["EU"], null],
  [" ", ["EU"], null],
  [{}, ["EU"], REFUSED],
])("%o among %j is %s", (cell, categories, category) => {
  expect(textConverter({ name: "v", kind: "string", categories })(cell)).toBe(category);
});

test("the modules that convert a cell import only each other", () => {
  const folder = new URL("../src/frame/cell/", import.meta.url);
  const sources = readdirSync(folder).map((file) => readFileSync(new URL(file, folder), "utf8"));
  const imported = sources.join("").match(/(?<= from ")[^"]+/g) ?? [];
  expect(imported.length).toBeGreaterThan(0);
  expect(imported.filter((path) => !/^\.\/[\w-]+\.js$/.test(path))).toEqual([]);
});
