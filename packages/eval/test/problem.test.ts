import { loadIris, Table } from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import { audit, type Problem, type ProblemOptions, toProblem } from "@sepal/eval";
import { type Cell, formatMessage, Random, type SepalError } from "@sepal/linalg";
import { describe, expect, test } from "vitest";
import { dataTest } from "../../../testing/index.js";
import { type Cells, frame } from "./frames.js";

/** The same number in [0, 1) for the same arguments. */
const noise = (row: number, col = 0): number => new Random(1000 * row + col).uniform();
const coin = (row: number): string => (noise(row, 9) < 0.4 ? "yes" : "no");
const featuresOf = ({ X }: Problem): string[] => X.columns.map(({ name }) => name);
const groupCount = ({ groups }: Problem): number | undefined => groups && new Set(groups).size;

/** 300 rows of one measurement and a label, with whatever `cells` adds or replaces. */
function problemWith(cells: Cells, options?: ProblemOptions, rows = 300): Problem {
  return toProblem(frame(rows, { a: noise, y: coin, ...cells }), { target: "y", ...options });
}

describe("the target", () => {
  test("is the last column, less unlabelled rows, with one spelling for each class", () => {
    const labels = ["Yes", "no", null, " yes ", "Yes", "  "];
    const table = Table.fromRecords(labels.map((y, row) => ({ id: row, size: row % 3, y })));
    const problem = toProblem(table);
    expect(problem).toMatchObject({
      task: "classification",
      target: "y",
      y: ["Yes", "no", "Yes", "Yes"],
      rows: [0, 1, 3, 4],
      leftOut: { dropped: [], ids: ["id"], empty: [] },
    });
    expect(new Table(problem.X).toRecords()).toEqual([0, 1, 0, 1].map((size) => ({ size })));
    expect(problem.notes).toHaveLength(4);
  });

  test.each<[string, string, (row: number) => Cell]>([
    ["100 numbered classes", "classification", (row) => 1 + (row % 100)],
    ["a few codes", "classification", (row) => 404 * (row % 3)],
    ["a class called NA", "classification", (row) => ["APAC", "EU", "NA"][row % 3]],
    ["fractions", "regression", (row) => (row % 3) / 2],
    ["whole grams", "regression", (row) => 2700 + 25 * (row % 90)],
    ["counts that thin out", "regression", (row) => (row < 60 ? row % 30 : row % 3)],
  ])("of %s is for %s", (_, task, y) => {
    expect(problemWith({ y })).toMatchObject({ task, y: { length: 300 } });
  });

  test("is one class with a closing full stop or in full-width letters, but not with a leading zero", () => {
    const y = (row: number): string => ["low", "low", "low.", "ｌｏｗ", "01", "1"][row % 6];
    expect(new Set(problemWith({ y }).y)).toEqual(new Set(["low", "01", "1"]));
  });

  test("loses a row of totals, which would outweigh all the others", () => {
    const cases = Array.from({ length: 30 }, (_, row) => ({
      area: noise(row),
      price: noise(row, 1),
    }));
    const total = (name: "area" | "price"): number =>
      cases.reduce((sum, row) => sum + row[name], 0);
    const problem = toProblem(
      Table.fromRecords([...cases, { area: total("area"), price: total("price") }]),
    );
    expect(problem).toMatchObject({ totals: [30], y: cases.map(({ price }) => price) });
    expect(formatMessage(problem.warnings[0])).toMatch(/^Row 31 is the sum.*set aside/);
  });

  test("takes the task that it is given", () => {
    const halves = problemWith({ y: (row) => (row % 3) / 2 }, { task: "classification" });
    expect(halves.y.slice(0, 3)).toEqual(["0", "0.5", "1"]);
    expect(problemWith({ y: (row) => row % 5 }, { task: "regression" }).task).toBe("regression");
  });

  test.each<[Cells, ProblemOptions, string]>([
    [{ y: (row) => `name ${row}` }, {}, "looks like an id or free text"],
    [{ y: (row) => (row === 9 ? "n.k." : `${row}.5`) }, {}, "holds text, such as 'n.k.'"],
    [{ y: noise }, { task: "classification" }, "to 'regression' to predict a number"],
    [{ y: () => "a" }, {}, "has one value only"],
    [{}, { task: "regression" }, "regression needs numbers"],
    [{}, { drop: ["Y"] }, "'y' is the target, so the `drop` option cannot"],
    [{}, { drop: ["a"] }, "No column is left to learn from"],
    [{}, { drop: ["a"], use: ["a"] }, "Keep one"],
    [{ when: coin }, { time: "when" }, "a time is a date or a number"],
  ])("refuses mistake %#", (cells, options, reason) => {
    expect(() => problemWith(cells, options)).toThrow(reason);
  });

  test("an error carries its place, and names options as data", () => {
    expect.assertions(2);
    try {
      problemWith({ a: (row) => 1 / (row - 4) });
    } catch (error) {
      const { details, parts } = error as SepalError;
      expect(details).toMatchObject({ rows: [4], columns: ["a"] });
      expect(parts).toContainEqual({ option: "missing" });
    }
  });
});

describe("columns", () => {
  const order = new Random(0).permutation(300);
  const price = (row: number): number => 100 + 900 * noise(row, 3);

  test.each<[string, keyof Problem["leftOut"], Cells]>([
    ["a counter", "ids", { c: (row) => 1001 + row }],
    ["a shuffled counter with holes", "ids", { c: (row) => Math.floor(1.2 * order[row]) + 50 }],
    ["a renamed label", "labelCopies", { c: (row) => Number(coin(row) === "no") }],
    ["one with slips", "labelCopies", { c: (row) => (row < 2 ? "?" : coin(row).toUpperCase()) }],
    ["one with a blank for no", "labelCopies", { c: (row) => (coin(row) === "no" ? null : "x") }],
    ["a logarithm", "labelCopies", { c: (row) => -Math.log(price(row)), y: price }],
    ["a rounded target", "labelCopies", { c: (row) => Math.round(price(row) / 10), y: price }],
    ["named addresses", "addresses", { c: (row) => `Ann Lee <ann.lee${row % 6}@example.com>` }],
    ["addresses", "addresses", { c: (row) => `user${row % 6}@example.com` }],
  ])("%s is left out, unless it is asked for", (_, reason, cells) => {
    const problem = problemWith(cells);
    expect([featuresOf(problem), problem.leftOut[reason]]).toEqual([["a"], ["c"]]);
    expect(problem.notes.filter((note) => formatMessage(note).includes("'c'"))).toHaveLength(1);
    expect(featuresOf(problemWith(cells, { use: ["C"] }))).toEqual(["a", "c"]);
  });

  test("bands of a numeric target are left out if their name says so, and else warned of", () => {
    const band = (row: number): string => ["low", "middle", "high"][Math.floor(price(row) / 400)];
    const named = problemWith({ yLevel: band, bracket: band, y: price });
    expect(named.leftOut.labelCopies).toEqual(["yLevel", "bracket"]);
    const { warnings, leftOut } = problemWith({ c: band, y: price });
    expect([leftOut.labelCopies, warnings.map((parts) => formatMessage(parts))]).toEqual([
      [],
      [expect.stringContaining("'c'")],
    ]);
  });

  test.each<[string, Cells]>([
    ["a measurement that decides the label", { c: price, y: (row) => price(row) > 500 }],
    ["a shop that decides it", { shop: (row) => `s${row % 40}`, y: (row) => row % 2 }],
    ["a shop's id", { shop_id: (row) => row % 40 }],
    ["a sorted measurement", { c: (row) => 5 * row + Math.floor(5 * noise(row)) }],
    ["years", { year: (row) => 1700 + row }],
    ["a close cause of a number", { c: (row) => price(row) + 40 * noise(row, 4), y: price }],
    ["a few steps that cause it", { c: (row) => row % 5, y: (row) => (row % 5) + noise(row, 2) }],
    ["free text", { review: (row) => `It came after ${row} days, and was fine` }],
    [
      "a customer who is new or not",
      { customer: (row) => ["new", "returning", "lapsed"][row % 3] },
    ],
  ])("%s stays", (_, cells) => {
    const problem = problemWith(cells);
    expect([featuresOf(problem).length, problem.groups]).toEqual([2, undefined]);
  });

  test("keep how their cells were written", async () => {
    const table = await readTable(new Blob(["mass;y\n1,5 kg;a\n2,5 kg;b\n3,5 kg;\n"]));
    expect(table.columns[0].notation).toBeDefined();
    expect(toProblem(table).X.columns[0].notation).toEqual(table.columns[0].notation);
  });

  test("warnings count rows from 1, as the file does", () => {
    const { warnings } = problemWith({
      a: (row) => (row === 9 ? null : noise(row)),
      y: (row) => (row < 3 ? null : coin(row)),
    });
    expect(formatMessage(warnings[0])).toMatch(/^Row 10 has nothing/);
  });
});

describe("groups", () => {
  const traits = (subjectOf: (row: number) => number, jitter = 0): Cells =>
    Object.fromEntries(
      ["a", "b", "c", "d"].map((name, col) => [
        name,
        (row: number) => noise(subjectOf(row), col) + jitter * noise(row, col + 4),
      ]),
    );

  test("hold rows that were entered twice, even under new ids", () => {
    const cells = {
      ...traits((row) => row % 250),
      id: Number,
      y: (row: number) => coin(row % 250),
    };
    expect(groupCount(problemWith(cells))).toBe(250);
  });

  test("hold copies in a table that also has one very common row", () => {
    const caseOf = (row: number): number => (row < 120 ? 0 : 120 + (row % 90));
    const problem = problemWith({ ...traits(caseOf), y: (row) => coin(caseOf(row)) });
    expect(groupCount(problem)).toBe(120 + 90);
  });

  test.each([0, 0.7, 0.9])(
    "are not made of few-valued columns that agree %d of the time",
    (tie) => {
      const answer = (col: number) => (row: number) =>
        Math.floor(3 * noise(row, noise(row, col + 20) < tie ? 0 : col));
      const cells = Object.fromEntries([..."abcdey"].map((name, col) => [name, answer(col + 1)]));
      expect(problemWith(cells, {}, 1000).groups).toBeUndefined();
    },
  );

  test.each(["patient_id", "Subject", "mouseID", "Maus"])("hold the rows of one %s", (name) => {
    const cells = { ...traits((row) => row % 50, 0.01), [name]: (row: number) => `P${row % 50}` };
    const problem = problemWith(cells);
    expect([groupCount(problem), problem.leftOut.groups]).toEqual([50, [name]]);
    expect(groupCount(problemWith(cells, { drop: [name] }))).toBe(50);
    expect(problemWith(cells, { use: [name] }).groups).toBeUndefined();
  });

  test("come from the column that is named, where a row with no value is alone", () => {
    const problem = problemWith({ site: (row) => (row < 2 ? null : row % 3) }, { groups: "site" });
    expect([groupCount(problem), problem.groupedBy, featuresOf(problem)]).toEqual([
      5,
      ["site"],
      ["a"],
    ]);
  });

  test("hold the few rows that share a name", () => {
    const problem = problemWith({ who: (row) => `N${row % 290}` });
    expect([groupCount(problem), problem.leftOut.ids]).toEqual([290, ["who"]]);
  });

  test("follow people where two ids cross, and say so", () => {
    const problem = problemWith({ film_id: (row) => row % 31, user_id: (row) => row % 30 });
    expect([groupCount(problem), featuresOf(problem)]).toEqual([30, ["a", "film_id"]]);
    expect(formatMessage(problem.warnings[0])).toMatch(/'film_id' can be on both sides/);
  });

  test("are not made of Iris", async () => {
    expect(toProblem(await loadIris()).groups).toBeUndefined();
  });
});

dataTest("real tables keep their columns, and only copied rows are grouped", async (pathOf) => {
  for (const [name, task, isGrouped] of [
    ["tables/orange-juice.train.csv.gz", "classification", false],
    ["tables/soybean.train.csv.gz", "classification", false],
    ["tables/wage.train.csv.gz", "regression", false],
    ["tables/ames.train.csv.gz", "regression", false],
    ["tables/spam.train.csv.gz", "classification", true],
    ["iris-weka.arff", "classification", false],
  ] as const) {
    const problem = toProblem(await readTable(pathOf(name)));
    const found = [problem.task, Object.values(problem.leftOut).flat(), Boolean(problem.groups)];
    expect(found, name).toEqual([task, [], isGrouped]);
  }
});

describe("whole numbers that could be codes", () => {
  test.each([
    ["exam_score", 101, "regression"],
    ["Units sold", 12, "regression"],
    ["n_children", 7, "regression"],
    ["price_range", 8, "classification"],
    ["score", 5, "classification"],
    ["day", 7, "classification"],
  ])("named %s, with %d values, are for %s", (target, size, task) => {
    const table = frame(303, { a: noise, [target]: (row) => row % size });
    expect(toProblem(table).task).toBe(task);
    expect(toProblem(table, { task: "classification" }).y[1]).toBe(1);
  });

  test("are amounts where they have a unit", async () => {
    const lines = Array.from({ length: 30 }, (_, row) => `${noise(row)},$${100 * (1 + (row % 4))}`);
    expect(toProblem(await readTable(new Blob([`a,y\n${lines.join("\n")}`]))).task).toBe(
      "regression",
    );
  });
});

describe("rows that a model could recognise", () => {
  test.each<[string, (row: number) => Cell, string[]]>([
    ["a counter in tens", (row) => 10 * row, ["ref"]],
    ["a counter for each class", (row) => 1000 * (row % 2) + (row >> 1), ["ref"]],
    ["a close measurement", (row) => Math.floor(3000 * noise(row, 3)), []],
    ["a wide measurement", (row) => Math.floor(1e7 * noise(row, 3)), []],
  ])("of %s, the ids are found", (_, ref, ids) => {
    expect(problemWith({ ref }).leftOut.ids).toEqual(ids);
  });

  const casesOf = (size: number): Cells =>
    Object.fromEntries(["a", "b", "c"].map((name, col) => [name, (row) => noise(row % size, col)]));

  test("stay together where a case is measured again", () => {
    expect(groupCount(problemWith({ ...casesOf(100), y: (row) => noise(row, 5) }))).toBe(100);
  });

  test("stay together where a case is entered again later", () => {
    const at = (row: number): Date => new Date(1.7e12 + 6e7 * row);
    expect(groupCount(problemWith({ ...casesOf(150), at, y: (row) => coin(row % 150) }))).toBe(150);
  });

  test("do not include the many rows of a category and its attributes", () => {
    expect(problemWith({ ...casesOf(25), y: (row) => noise(row, 5) }).groups).toBeUndefined();
  });

  test("stay together by a long number under any name", () => {
    const mrn = (row: number): number => 100_000 + 731 * (row % 50);
    const problem = problemWith({ ...casesOf(50), mrn, y: (row) => coin(row % 50) });
    expect(problem.groupedBy).toEqual(["mrn"]);
  });
});

describe("a counter with uneven steps", () => {
  const ref = (row: number): number => 500 + 40 * row + Math.floor(40 * noise(row, 3));
  const skewed = (row: number): number => Math.floor(12 * (row / 300) ** 4) / 2;

  test.each<[string, (row: number) => Cell]>([
    ["a number of few values", skewed],
    ["a falling number", (row) => -skewed(row)],
    ["a number, in two batches", (row) => 1.5 * (row % 150) ** 2],
    ["a class", (row) => ["b", "c", "a"][Math.floor(row / 100)]],
    ["a class, but for a late row", (row) => (row < 140 || row === 299 ? "no" : "yes")],
  ])("is left out of a file sorted by %s", (_, y) => {
    expect(problemWith({ ref, y }).leftOut.ids).toEqual(["ref"]);
    expect(audit(frame(300, { ref, y }), { target: "y" })[0]).toMatchObject({ kind: "id-column" });
  });

  test("gets a warning once that file is shuffled", () => {
    const order = new Random(2).permutation(300);
    const problem = problemWith({ ref: (row) => ref(order[row]), y: (row) => skewed(order[row]) });
    expect(problem.warnings.map((text) => formatMessage(text))).toEqual([
      expect.stringContaining("'ref' alone gives 'y'"),
    ]);
  });

  test.each<[string, Cells]>([
    ["the file is not sorted", { ref }],
    ["one row is of its class", { ref, y: (row) => row === 299 }],
    ["the target only trends", { ref, y: (row) => row + 200 * noise(row, 4) }],
    ["it is named as a quantity", { dose: ref, y: skewed }],
  ])("stays where %s", (_, cells) => {
    expect(featuresOf(problemWith(cells))).toHaveLength(2);
  });
});
