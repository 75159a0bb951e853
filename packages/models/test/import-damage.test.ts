import { Matrix, SepalError } from "@sepal/linalg";
import { saveModel } from "@sepal/models";
import { importModel } from "@sepal/models/import";
import { describe, expect, test } from "vitest";
import { fc, type Json } from "../../../testing/index.js";
import { bytesOf } from "./import-cases.js";

const TEXT_FILES = [
  "lightgbm-4.7/multiclass.txt",
  "lightgbm-4.7/codes.txt",
  "xgboost-3.4/dart.json",
  "xgboost-3.4/codes.json",
];
const FILES = [...TEXT_FILES, "xgboost-3.4/multiclass.ubj", "xgboost-1.7/early-stopping.ubj"];
const NUMBERS = "0 1 -1 2 7 -9 0.5 255 65536 2147483647 4294967296 1e15 1e308 -1e999".split(" ");
const RUNS = { numRuns: 100 };

/** A damaged file is refused, or else is a model that is safe to use. */
function expectRefusedOrUsable(file: Uint8Array | string): void {
  let model: ReturnType<typeof importModel>;
  try {
    model = importModel(file);
  } catch (error) {
    if (error instanceof SepalError) return;
    throw error;
  }
  const X = new Matrix(2, model.columns.length);
  X.data.fill(Number.NaN, X.cols);
  expect(model.predict(X)).toHaveLength(2);
  expect(model.explain(X).features).toHaveLength(X.cols);
  expect(saveModel(model)).toContain(model.kind);
}

describe.each(FILES)("%s", (file) => {
  const bytes = bytesOf(file);
  const place = fc.noBias(fc.nat(bytes.length - 1));

  test("is refused wherever it is cut short", () => {
    // LightGBM's own program ends its files before the categories.
    const whole = bytes.indexOf("end of parameters") + "end of parameters".length;
    const isCut = (end: number): boolean =>
      end < bytes.length - 1 && (end < whole || end > whole + 2);
    const isRefused = (end: number): void => {
      expect(() => importModel(bytes.subarray(0, end))).toThrow(SepalError);
    };
    fc.assert(fc.property(place.filter(isCut), isRefused));
  });

  test("with bytes changed, lost or repeated is refused or usable", () => {
    const inserted = fc.oneof(
      fc.uint8Array({ maxLength: 3 }),
      place.map((start) => bytes.subarray(start, start + 40)),
    );
    fc.assert(
      fc.property(place, inserted, fc.option(fc.nat(60), { freq: 2 }), (at, added, lost) => {
        const rest = bytes.subarray(at + (lost ?? added.length));
        expectRefusedOrUsable(Buffer.concat([bytes.subarray(0, at), added, rest]));
      }),
      RUNS,
    );
  });
});

test.each(TEXT_FILES)("%s with other numbers in it is refused or usable", (file) => {
  const text = bytesOf(file).toString();
  const [trees] = text.split("end of trees");
  const found = [...trees.matchAll(/-?\d[\d.]*(?:e[+-]?\d+)?/gi)];
  fc.assert(
    fc.property(
      fc.noBias(fc.constantFrom(...found)),
      fc.constantFrom(...NUMBERS),
      ({ 0: old, index }, number) =>
        expectRefusedOrUsable(text.slice(0, index) + number + text.slice(index + old.length)),
    ),
    { numRuns: 150 },
  );
});

test("XGBoost's document with any value in any place is refused or usable", () => {
  const text = bytesOf("xgboost-3.4/dart.json").toString();
  const places = (value: Json): [Json, string][] =>
    Object(value) === value
      ? Object.keys(value)
          .slice(0, Array.isArray(value) ? 2 : undefined)
          .flatMap((key) => [[value, key] as [Json, string], ...places(value[key])])
      : [];
  const count = places(JSON.parse(text)).length;
  fc.assert(
    fc.property(
      fc.noBias(fc.nat(count - 1)),
      fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined }),
      (at, value) => {
        const document = JSON.parse(text);
        const [holder, key] = places(document)[at];
        holder[key] = value;
        expectRefusedOrUsable(JSON.stringify(document));
      },
    ),
    { numRuns: 200 },
  );
});

describe("a small file cannot ask for much", () => {
  const ubjson = (body: string): Buffer => Buffer.from(`{i\x01a${body}`, "latin1");
  const lightgbm = bytesOf("lightgbm-4.7/codes.txt").toString();
  const xgboost = bytesOf("xgboost-3.4/codes.json").toString();

  test.each<[string, Uint8Array | string, string]>([
    ["a huge count", ubjson("[$d#l\x7f\xff\xff\xff"), "ends early"],
    ["a huge count of items that take no bytes", ubjson("[$Z#l\x7f\xff\xff\xff"), "type 'Z'"],
    ["a negative length", ubjson("Si\xff"), "not a length"],
    ["deep nesting", ubjson("[".repeat(100_000)), "levels of nesting"],
    ["an endless string", `{"NaN${'\\"'.repeat(200_000)}`, "not valid JSON"],
    ["a cycle", lightgbm.replace(/left_child=\S+/, "left_child=0"), "two paths"],
    ["many leaves", lightgbm.replace("num_leaves=8", "num_leaves=2000000000"), "leaf_value"],
    ["many classes", xgboost.replace('"num_class":"0"', '"num_class":"2000000000"'), "limit"],
    [
      "many columns",
      xgboost.replaceAll('"num_feature":"7"', '"num_feature":"2000000000"'),
      "limit",
    ],
  ])("by %s", (_, file, reason) => {
    expect(() => importModel(file)).toThrow(reason);
  });

  test("by many splits on many categories", () => {
    const document = JSON.parse(bytesOf("xgboost-3.4/many-categories.json").toString());
    const { model } = document.learner.gradient_booster;
    const copies = (item: unknown): unknown[] => new Array(4000).fill(item);
    model.cats.enc[3] = { values: Array.from({ length: 300_000 }, (_, code) => code) };
    Object.assign(model, { tree_info: copies(0), iteration_indptr: [0, 4000] });
    const [tree] = model.trees;
    for (const [key, value] of Object.entries(tree))
      if (Array.isArray(value)) tree[key] = value.slice(0, 3);
    Object.assign(tree, {
      left_children: [1, -1, -1],
      categories: [0],
      categories_nodes: [0],
      categories_segments: [0],
      categories_sizes: [1],
    });
    tree.tree_param.num_nodes = "3";
    model.trees = copies(tree);
    expect(() => importModel(JSON.stringify(document))).toThrow("over 128 MB");
  });
});
