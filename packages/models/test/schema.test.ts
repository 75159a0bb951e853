import { readFileSync } from "node:fs";
import { type ReadOptions, readTable, Table } from "@sepal/datasets";
import { Matrix } from "@sepal/linalg";
import {
  autoPrepare,
  columns,
  decisionTree,
  gradientBoosting,
  loadModel,
  type Model,
  oneHot,
  pipeline,
  saveModel,
  selectKBest,
  standardScaler,
  thresholded,
} from "@sepal/models";
import { describe, expect, test } from "vitest";
import { times } from "./sample.js";

const tree = pipeline(autoPrepare(), decisionTree());

function read(lines: readonly string[], options?: ReadOptions): Promise<Table> {
  return readTable(new Blob([lines.join("\n")]), options);
}

/** A saved and loaded model that tells the upper half of 40 cells from the lower. */
async function trainedOn(cell: (i: number) => string, options?: ReadOptions): Promise<Model> {
  const X = await read(["v\tother", ...times(40, (i) => `${cell(i)}\t1`)], options);
  return loadModel<Model>(
    saveModel(
      tree.fit(
        X,
        times(40, (i) => (i < 20 ? "low" : "high")),
      ),
    ),
  );
}

async function readLike(
  like: Model,
  cells: readonly string[],
  options?: ReadOptions,
): Promise<unknown[]> {
  return (
    await read(["v\tother", ...cells.map((cell) => `${cell}\t1`)], { like, ...options })
  ).column("v");
}

describe("notation", () => {
  const price = (i: number): string => `${(50_500 * (i + 1)).toLocaleString("de")}`;

  test("the decimal mark holds until the file proves another, or an option gives one", async () => {
    const model = await trainedOn(price);
    expect(await readLike(model, ["850.500", "620.000"])).toEqual([850_500, 620_000]);
    expect(await readLike(model, ["850.500", "1.5"])).toEqual([850.5, 1.5]);
    expect(await readLike(model, ["850.500"], { decimal: "." })).toEqual([850.5]);
    expect(await readLike(await trainedOn((i) => `${i}.5`), ["1,234", "1,5"])).toEqual([
      1.234, 1.5,
    ]);
  });

  test("another of the model's columns can prove it, but not one that it does not use", async () => {
    const like = await trainedOn((i) => `${i}.5`);
    expect((await read(["v\tother", "1,234\t1,5"], { like })).column("v")).toEqual([1.234]);
    const withNote = await read(["v\tother\tnote", "1,234\t1\t1,5"], { like });
    expect(withNote.column("v")).toEqual([1234]);
  });

  test("a table whose decimal mark was presumed against the model's is refused", async () => {
    const [model, table] = [await trainedOn(price), await read(["v\tother", "850.500\t1"])];
    expect(() => model.predict(table)).toThrow("like: model");
  });

  test("the order of a date holds in files and in records", async () => {
    const model = await trainedOn((i) => `${1 + (i % 20)}/${i < 20 ? 2 : 11}/2023`);
    expect(await readLike(model, ["11/02/2023"])).toEqual([new Date("2023-02-11")]);
    const rows = ["11/02/2023", "02/11/2023", 20231105].map((v) => ({ v, other: 1 }));
    expect(model.predict(rows)).toEqual(["low", "high", "high"]);
  });

  test("a unit is converted, even in a table that was read without the model", async () => {
    const model = await trainedOn((i) => `${i} kg`);
    expect(await readLike(model, ["450 g", "2 kg", "3"])).toEqual([0.45, 2, 3]);
    expect(model.predict(await read(["v,other", "450 g,1", "30000 g,1"]))).toEqual(["low", "high"]);
    await expect(readLike(model, ["2 kg", "3 m"])).rejects.toMatchObject({
      details: { rows: [1], columns: ["v"], value: "3 m" },
    });
  });

  test("a percentage that may have lost its sign is refused", async () => {
    const model = await trainedOn((i) => `${i}%`);
    expect(await readLike(model, ["7.5%", "0.3"])).toEqual([0.075, 0.3]);
    await expect(readLike(model, ["7"])).rejects.toThrow("with its sign");
    expect(() => model.predict([{ v: 7.5, other: 1 }])).toThrow("with its sign");
  });

  test("markers of a missing value hold for every kind of input", async () => {
    const model = await trainedOn((i) => String(i < 30 ? i : -999), { missing: ["-999"] });
    expect(await readLike(model, ["-999", "3"])).toEqual([null, 3]);
    const missing = model.predictProba([[null, 1]]).toArray();
    expect(missing).not.toEqual(model.predictProba([[-998, 1]]).toArray());
    const matrix = new Matrix(1, 2, Float64Array.of(-999, 1));
    for (const X of [[[-999, 1]], [{ v: "-999", other: 1 }], matrix]) {
      expect(model.predictProba(X).toArray()).toEqual(missing);
    }
    expect(matrix.data[0]).toBe(-999);
  });

  test("a file without a header is read in the model's order, and codes keep their zeros", async () => {
    const like = await trainedOn((i) => (i < 20 ? "01" : ["02", "X9"][i % 2]));
    const table = await read(["02,1", "01,1"], { like, header: false });
    expect(table.toRecords()[0]).toEqual({ v: "02", other: 1 });
    expect(like.predict(table)).toEqual(["high", "low"]);
  });
});

describe("categories", () => {
  const categoriesOf = (texts: readonly string[]): unknown =>
    oneHot().fit(texts.map((v) => ({ v }))).categories[0];
  const repeat = (counts: Record<string, number>): string[] =>
    Object.entries(counts).flatMap(([text, count]) => times(count, () => text));

  test("frequent spellings stay apart, and a rare one joins the category that it can only mean", () => {
    expect(categoriesOf(repeat({ BB: 90, Bb: 9, bb: 5, bB: 1 }))).toEqual(["BB", "Bb", "bB", "bb"]);
    expect(categoriesOf(repeat({ Yes: 9, "Yes ": 9, YES: 2, true: 1, No: 9 }))).toEqual([
      "No",
      "Yes",
    ]);
    expect(categoriesOf(repeat({ "1": 9, "1.0": 1, "3+": 2, " ": 1 }))).toEqual(["1", "3+", null]);
  });

  test.each([tree, gradientBoosting()])("$kind tells BB from bb", (spec) => {
    const X = times(150, (i) => ({ genotype: ["BB", "Bb", "bb"][i % 3] }));
    const model = spec.fit(
      X,
      X.map(({ genotype }) => genotype === "bb"),
    );
    expect(model.predict([{ genotype: "bb" }, { genotype: "BB" }])).toEqual([true, false]);
  });

  test("long bigints are codes", () => {
    const X = times(60, (i) => ({ campaign: 2n ** 53n + BigInt(i % 2) }));
    const model = tree.fit(
      X,
      times(60, (i) => i % 2),
    );
    expect(model.predict([...X.slice(0, 2), { campaign: "9007199254740993" }])).toEqual([0, 1, 1]);
  });

  const people = times(200, (i) => ({
    email: `person${i}@example.com`,
    city: i === 0 ? "Rarehaven" : ["Leeds", "York"][i % 2],
  }));
  const model = thresholded({ estimator: tree }).fit(
    people,
    times(200, (i) => i % 2),
  );

  test("a saved model holds one schema, and no text that it does not use", () => {
    const saved = saveModel(model);
    expect(saved).not.toMatch(/example\.com|Rarehaven/i);
    expect(saved.match(/"schema"/g)).toHaveLength(1);
    expect(loadModel(saved).schema).toEqual(model.schema);
    expect(model.schema.columns[1].categories).toEqual(["Leeds", "York"]);
  });

  test("a step inside matches spellings as its model does", () => {
    for (const { estimator } of [model, loadModel(saveModel(model)) as typeof model]) {
      const rows = ["YORK", "leeds"].map((city) => ({ email: "", city }));
      expect(estimator.predict(rows)).toEqual([1, 0]);
    }
  });
});

describe("columns", () => {
  const X = times(60, (i) => ({ noise: (i * 7) % 5, score: i, code: i % 3, remark: null }));
  const y = X.map(({ score }) => score >= 30);

  test("one that is not used is neither required nor checked", async () => {
    const picked = columns([
      { select: ["noise"], apply: standardScaler() },
      { select: ["score"], apply: "passthrough" },
    ]);
    const model = pipeline(pipeline(picked, selectKBest({ k: 1 })), decisionTree()).fit(X, y);
    expect(model.usedColumns).toEqual(["score"]);
    const odd = { noise: Number.POSITIVE_INFINITY, score: 50, code: "x", remark: {} };
    const file = await read(["score,code,when", ...times(30, (i) => `50,${i || "x"},01/02/2024`)], {
      like: model,
    });
    for (const rows of [[{ score: 50 }], [odd], [Object.values(odd)], file.take([0])]) {
      expect(model.predict(rows)).toEqual([true]);
    }
    expect(() => model.predict([{ noise: 1 }])).toThrow("no column 'score'");
  });

  test("one that had no value has no kind", () => {
    const model = decisionTree().fit(X, y);
    expect(model.schema.columns[3]).toEqual({ name: "remark" });
    const row = { noise: 1, score: 50, code: 1 };
    expect(model.predict([{ ...row, remark: "call back" }])).toEqual(model.predict([row]));
  });

  test("a key that training records left out may be left out", () => {
    const sparse = times(60, (i) => (i % 2 ? { age: 1 } : { age: 1, bonus: i }));
    for (const rows of [sparse, Table.fromRecords(sparse)]) {
      const model = gradientBoosting().fit(
        rows,
        times(60, (i) => i % 2),
      );
      expect(model.predict([{ age: 1 }])).toEqual([1]);
    }
  });

  test("a record that lacks any other key is refused, whatever is beside it", () => {
    const model = decisionTree().fit(X, y);
    const { score: _, ...lacking } = X[1];
    expect(() => model.predict([lacking])).toThrow("There is no column 'score'");
    expect(() => model.predict([X[0], lacking])).toThrow(
      "Row index 1 needs the key 'score'. Use null for a missing value.",
    );
  });

  test("for a model without names, no record's order is taken from another's", () => {
    const model = decisionTree().fit(
      [
        [1, 2],
        [2, 1],
      ],
      ["up", "down"],
    );
    expect(
      model.predict([
        { a: 1, b: 2 },
        { a: 2, b: 1 },
      ]),
    ).toEqual(["up", "down"]);
    expect(() =>
      model.predict([
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ]),
    ).toThrow("Row index 1 needs the keys");
  });

  test("a cell that has no one meaning is refused by row and column", () => {
    const rows = [X[0], { ...X[1], score: "1,234" }];
    expect(() => decisionTree().fit(X, y).predict(rows)).toThrow(
      expect.objectContaining({ details: { rows: [1], columns: ["score"], value: "1,234" } }),
    );
  });
});

describe("a model of format version 1", () => {
  // Saved, and answered, by the release that wrote that version.
  const { cases } = JSON.parse(
    readFileSync(new URL("fixtures/version-1-spellings.json", import.meta.url), "utf8"),
  );

  test.each<{ name: string; saved: string; rows: object[]; expected: number[][] }>(cases)(
    "$name reads spellings as it did, also when saved again",
    ({ saved, rows, expected }) => {
      const model = loadModel<Model>(saved);
      for (const each of [model, loadModel<Model>(saveModel(model))]) {
        expect(each.predictProba(rows).toArray()).toEqual(expected);
      }
    },
  );
});
