import { formatMessage, type SepalError } from "@sepal/linalg";
import { type Model, type RegressionModel, saveModel } from "@sepal/models";
import { compileModel } from "@sepal/models/compile";
import { type ImportOptions, importModel } from "@sepal/models/import";
import { describe, expect, expectTypeOf, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { bytesOf, type ImportCase, importCases } from "./import-cases.js";

function caseOf(file: string): ImportCase & { bytes: Buffer } {
  return {
    ...(importCases.find((found) => found.file === file) as ImportCase),
    bytes: bytesOf(file),
  };
}

function refusal(file: Parameters<typeof importModel>[0], options?: ImportOptions): string {
  try {
    importModel(file, options);
  } catch (error) {
    const { code, parts } = error as SepalError;
    return `${code}: ${formatMessage(parts)}`;
  }
  return "accepted";
}

describe("classes", () => {
  test("are numbered unless they are given", () => {
    expect(importModel<Model>(bytesOf("xgboost-3.4/multiclass.ubj")).classes).toEqual([0, 1, 2]);
  });

  test("are given in the library's order, and sorted in the model", () => {
    const { bytes, rows, predictions } = caseOf("xgboost-3.4/multiclass.json");
    const model = importModel(bytes, { classes: ["low", "middle", "high"] });
    expectTypeOf(model.predict(rows)).toEqualTypeOf<("low" | "middle" | "high")[]>();
    expect(model.classes).toEqual(["high", "low", "middle"]);
    const expected = (predictions as number[][]).map(([low, middle, high]) => [high, low, middle]);
    expectClose(model.predictProba(rows), expected, 1e-5);
  });

  test("of which the positive one sorts first keep their probabilities", () => {
    const { bytes, rows, predictions } = caseOf("xgboost-3.4/binary.json");
    const probabilities = importModel(bytes, { classes: ["stayed", "left"] }).predictProba(rows);
    expectClose(
      probabilities.toArray().map(([left]) => left),
      predictions,
      1e-5,
    );
  });
});

describe("the settings of XGBoost's older wrappers", () => {
  function withSettings(file: string, settings: string): string {
    const document = JSON.parse(
      bytesOf(file)
        .toString()
        .replaceAll(/(?<=[[,])NaN/g, "null"),
    );
    document.learner.attributes.scikit_learn = settings;
    return JSON.stringify(document);
  }

  test("give the classes, unless others are given", () => {
    const file = withSettings(
      "xgboost-3.4/binary.json",
      '{"missing": NaN, "classes_": ["no", "yes"]}',
    );
    expect(importModel<Model>(file).classes).toEqual(["no", "yes"]);
    expect(importModel(file, { classes: [false, true] }).classes).toEqual([false, true]);
  });

  test("give the number that is missing, unless another is given", () => {
    const { bytes, options, rows } = caseOf("xgboost-1.7/missing.json");
    const predict = (gappy: unknown, missing?: number): unknown =>
      importModel(bytes, { ...options, missing }).predict(rows.map((row) => ({ ...row, gappy })));
    expect(predict(-999.9)).toEqual(predict(null));
    expect(predict(-999.9, Number.NaN)).not.toEqual(predict(null));
    expect(predict(-5, -5)).toEqual(predict(null));
  });

  test.each(['{"missing": "0"}', '{"missing": 0'])("are refused if they are %s", (settings) => {
    expect(refusal(withSettings("xgboost-3.4/binary.json", settings))).toMatch(
      /^invalid-model.*scikit_learn/,
    );
  });
});

describe("columns", () => {
  const { bytes, rows, predictions } = caseOf("lightgbm-4.7/codes.txt");

  test("that have no names can be given names, and their codes too", () => {
    const columns = [..."abcdefg"];
    const model = importModel<RegressionModel>(bytes, {
      columns,
      categories: { f: ["x", "y", "z"] },
    });
    const records = (rows as number[][]).slice(0, 12).map((row) => ({
      ...Object.fromEntries(row.map((cell, col) => [columns[col], cell])),
      f: "xyz"[row[5]],
    }));
    expectClose(model.predict(records), predictions.slice(0, 12));
  });

  test("that no tree reads are not needed, and have no importance", () => {
    const model = importModel(bytesOf("lightgbm-4.7/binary.txt"));
    expect(model.usedColumns).not.toContain("constant");
    expect(model.featureImportances.at(-1)).toBe(0);
    expectClose(
      model.featureImportances.reduce((a, b) => a + b),
      1,
    );
  });

  test("take an unseen category for a missing value", () => {
    const { bytes, rows } = caseOf("lightgbm-4.7/dart.txt");
    const model = importModel(bytes);
    const withColour = (colour: unknown): object[] => rows.map((row) => ({ ...row, colour }));
    expect(model.predict(withColour("mauve"))).toEqual(model.predict(withColour(null)));
    expect(model.predict(withColour("mauve"))).not.toEqual(model.predict(withColour("red")));
  });

  test("whose categories differ only in outer spaces get a warning", () => {
    expect(importModel(bytesOf("xgboost-3.4/odd-texts.json")).warnings).toEqual([
      expect.stringContaining("categories of 'colour' differ only"),
    ]);
  });

  test.each(["lightgbm-4.7/binary.txt", "xgboost-3.4/binary.ubj"])(
    "of %s compile to types that take what Python had",
    (file) => {
      const source = compileModel(importModel(bytesOf(file)));
      expect(source).toContain("member: number | boolean | null;");
      expect(source).toContain('shop: "10" | "20" | "35" | 10 | 20 | 35 | null;');
    },
  );

  test("take codes in place of names, if asked", () => {
    const { bytes, rows, predictions } = caseOf("lightgbm-4.7/dart.txt");
    const coded = (rows as Record<string, number>[]).map((row) => ({
      ...row,
      shop: [10, 20, 35].indexOf(row.shop),
    }));
    expectClose(importModel(bytes, { categories: { shop: "codes" } }).predict(coded), predictions);
  });
});

test("the best iteration is kept, with a warning, unless other rounds are asked for", () => {
  const bytes = bytesOf("xgboost-3.4/early-stopping.json");
  const best = Number(JSON.parse(bytes.toString()).learner.attributes.best_iteration) + 1;
  const model = importModel(bytes);
  expect(model.warnings).toEqual([
    expect.stringContaining(`first ${best} of the file's ${best + 2}`),
  ]);
  const counts = (["best", "all", 1] as const).map(
    (iterations) => importModel(bytes, { iterations }).nIter,
  );
  // Each round has two trees side by side.
  expect(counts).toEqual([2 * best, 2 * (best + 2), 2]);
});

test("a file may be text, an ArrayBuffer or part of one, with Windows line ends and a byte-order mark", () => {
  const { bytes, rows } = caseOf("lightgbm-4.7/dart.txt");
  const windows = `\uFEFF${bytes.toString().replaceAll("\n", "\r\n")}`;
  for (const file of [windows, new TextEncoder().encode(windows), Uint8Array.from(bytes).buffer])
    expect(importModel(file).predict(rows)).toEqual(importModel(bytes).predict(rows));
  const part = Uint8Array.of(0, ...bytesOf("xgboost-3.4/binary.ubj")).subarray(1);
  expect(importModel(part).nIter).toBe(4);
});

test.each<[string, ImportOptions, RegExp]>([
  ["refused/linear_tree.txt", {}, /^unsupported.*linear_tree/],
  ["refused/reg_sqrt.txt", {}, /^unsupported.*reg_sqrt/],
  ["refused/multiclassova.txt", {}, /^unsupported.*'multiclassova'/],
  ["refused/gblinear.json", {}, /^unsupported.*'gblinear'/],
  ["refused/hinge.json", {}, /^unsupported.*'binary:hinge'/],
  ["refused/targets.json", {}, /^unsupported.*several targets/],
  ["refused/multi_strategy.json", {}, /^unsupported.*multi_strategy/],
  ["lightgbm-4.7/ordered.txt", {}, /^invalid-option.*'small'.*categoryColumns/],
  ["lightgbm-4.7/left-out.txt", {}, /^invalid-option.*'10'.*categoryColumns/],
  ["lightgbm-4.7/ordered.txt", { categoryColumns: ["colour"] }, /each of its 3 lists/],
  ["lightgbm-4.7/binary.txt", { classes: ["a", "b", "c"] }, /2 labels, not 3/],
  ["lightgbm-4.7/binary.txt", { classes: ["a", "a"] }, /distinct/],
  ["lightgbm-4.7/binary.txt", { classes: ["a", 1] }, /all strings/],
  ["lightgbm-4.7/binary.txt", { iterations: 5 }, /at most 4/],
  ["lightgbm-4.7/binary.txt", { columns: ["a"] }, /7 names, not 1/],
  ["lightgbm-4.7/binary.txt", { columns: ["a", "unit price", ..."cdefg"] }, /out of place/],
  ["lightgbm-4.7/binary.txt", { categories: { color: ["red"] } }, /'color', which is none/],
  ["lightgbm-4.7/binary.txt", { categories: { colour: ["red"] } }, /5 or more names/],
  ["lightgbm-4.7/dart.txt", { classes: [0, 1] }, /predicts a number/],
  ["lightgbm-4.7/dart.txt", { missing: 0 }, /missing.*no use/],
  ["xgboost-2.1/dart.json", {}, /^invalid-option.*categories of 'colour', 'shop'/],
  ["xgboost-3.1/accents.json", {}, /^invalid-option.*categories of 'colour'\./],
])("%s with %j is refused", (file, options, reason) => {
  expect(refusal(bytesOf(file), options)).toMatch(reason);
});

test("what is not a model's file is refused, with the way to get one", () => {
  for (const file of ["", "model.txt", "[]", '{"name":"tree"}', Uint8Array.of(0x80, 4, 0x95)])
    expect(refusal(file)).toMatch(/^invalid-model.*save_model/);
  expect(refusal('{"learner":{"learner_train_param":{}}}')).toContain("save_config");
  expect(refusal(bytesOf("xgboost-3.4/binary.ubj").toString())).toContain("the file's bytes");
  expect(refusal(saveModel(importModel(bytesOf("lightgbm-4.7/huber.txt"))))).toContain("loadModel");
  expect(refusal({} as never)).toMatch(/^invalid-input/);
});
