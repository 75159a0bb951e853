import { loadIris, Table } from "@sepal/datasets";
import { isFrame } from "@sepal/linalg";
import { describe, expect, expectTypeOf, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { read } from "./reading.js";

const records = [
  { name: "😀", age: 31, joined: new Date("2020-01-02"), flagged: true },
  { name: "～", age: null, joined: null, flagged: false },
  { name: "Z", age: 25, joined: new Date("2021-03-04T05:06:07Z"), flagged: false },
  { name: null, age: 31, joined: null, flagged: true },
];
const staff = Table.fromRecords(records);

test("a table is a frozen frame that gives its records back", () => {
  expect([isFrame(staff), Object.isFrozen(staff)]).toEqual([true, true]);
  expect(staff.toRecords()).toEqual(records);
});

test("names that objects inherit are ordinary columns", () => {
  const json = '[{"__proto__":1,"constructor":"a"},{"__proto__":2,"constructor":"b"}]';
  expect(JSON.stringify(Table.fromRecords(JSON.parse(json)).toRecords())).toBe(json);
});

test("xy splits off the labels, and refuses missing values and dates", () => {
  const { X, y } = staff.xy("flagged");
  expect([X.columnNames, y]).toEqual([
    ["name", "age", "joined"],
    [true, false, false, true],
  ]);
  expect(() => staff.xy("age")).toThrow(
    "Column 'age' has no label at row index 1. Label every row, or filter out those without a label.",
  );
  expect(() => staff.xy("joined")).toThrow("holds dates, which cannot be labels");
});

test("select and drop match loosely, and refuse what is absent or repeated", () => {
  const loose: Table = staff;
  expect(loose.select(" AGE", "name").columnNames).toEqual(["age", "name"]);
  expect(loose.drop("Joined").columnNames).toEqual(["name", "age", "flagged"]);
  expect(() => loose.drop("agee")).toThrow("There is no column 'agee'. The columns are 'name',");
  expect(() => loose.select("age", "age")).toThrow("Two columns are named 'age'.");
});

test("filter, take and derive give new tables", () => {
  expect(staff.filter((row, i) => row.age === 31 && i > 0).toRecords()).toEqual([records[3]]);
  expect(staff.take([2, 2, 0]).column("age")).toEqual([25, 25, 31]);
  expect(() => staff.take([4])).toThrow("Row index 4 is out of range: there are 4 rows.");
  const older = staff.derive("age", ({ age }) => age && age + 1).derive("n", (_, i) => i);
  expect(older.columnNames).toEqual(["name", "age", "joined", "flagged", "n"]);
  expect([older.column("age"), staff.column("age")[0]]).toEqual([[32, null, 26, 32], 31]);
});

test("sort orders text by code point, keeps ties in order and puts missing values last", () => {
  expect(staff.sort("name").column("name")).toEqual(["Z", "～", "😀", null]);
  expect(staff.sort("age", { descending: true }).column("name")).toEqual(["😀", null, "Z", "～"]);
  expect(staff.sort(["flagged", "age"]).column("name")).toEqual(["Z", "～", "😀", null]);
});

test("fill reaches every column of the value's kind, or the named ones", () => {
  expect(staff.fill(0).toRecords()[1]).toEqual({ ...records[1], age: 0 });
  expect(staff.fill("?", ["name"]).column("name")).toEqual(["😀", "～", "Z", "?"]);
  expect(() => staff.fill(0, ["name"])).toThrow(
    "holds strings, so its missing values cannot be filled with 0",
  );
});

test("a column with no value takes the kind of what fills it", () => {
  const filled = staff.select("name").take([3]).fill(0, ["name"]);
  expect(filled.column("name")).toEqual([0]);
  expect(filled.toCsv()).toBe("name\n0\n");
});

test("describe counts and summarises each column", () => {
  const [name, age] = staff.describe();
  expect(name).toMatchObject({ count: 3, missing: 1, distinct: 3, mode: "Z", mean: null });
  expect(age).toMatchObject({ distinct: 2, mode: 31, min: 25, median: 31, max: 31, mean: 29 });
  expect(age.deviation).toBeCloseTo(Math.sqrt(12), 12);
  expect(staff.take([]).describe()[1]).toMatchObject({ count: 0, mode: null, median: null });
});

test("toMatrix gives numbers, and refuses text", () => {
  expect(staff.select("age", "flagged").take([0, 1]).toMatrix().toArray()).toEqual([
    [31, 1],
    [Number.NaN, 0],
  ]);
  expect(() => staff.toMatrix()).toThrow("column 'name' holds text");
});

describe("toCsv", () => {
  test("text that a spreadsheet would run is guarded, in headers too, and numbers are not", () => {
    const rows = ["=1+1", "+a", "-5", "@b", " =c", "d;=e"].map((text) => ({ "=h": text, n: -5 }));
    expect(Table.fromRecords(rows).toCsv()).toBe(
      `'=h,n\n'=1+1,-5\n'+a,-5\n'-5,-5\n'@b,-5\n' =c,-5\n"d;=e",-5\n`,
    );
  });

  test("what it writes is read back as the same table", async () => {
    const text = fc
      .string({ unit: fc.constantFrom(...`ab é,;|\t"'\n=+-@#0😀`), minLength: 1 })
      .filter((value) => value === value.trim());
    const row = fc.record({
      text: fc.option(text),
      number: fc.option(fc.double({ noNaN: true }).map((value) => value || 0)),
      flag: fc.option(fc.boolean()),
      date: fc.option(
        fc.date({ min: new Date("0001-01-01"), max: new Date("9999-01-01"), noInvalidDate: true }),
      ),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
        const back = await read(Table.fromRecords(rows).toCsv(), { kinds: { text: "string" } });
        expect(back.toRecords()).toEqual(rows);
      }),
    );
  });
});

test("the compiler knows a table's columns and labels", () => {
  const { X, y } = loadIris().xy("species");
  expectTypeOf(y).toEqualTypeOf<("setosa" | "versicolor" | "virginica")[]>();
  expectTypeOf(staff.fill(0, ["age"]).column("age")).toEqualTypeOf<number[]>();
  expectTypeOf(X.derive("wide", (row) => row.petal_width > 1).xy("wide").y).toEqualTypeOf<
    boolean[]
  >();
  // @ts-expect-error: the label is no longer among the columns
  expect(() => X.column("species")).toThrow("There is no column 'species'");
});
