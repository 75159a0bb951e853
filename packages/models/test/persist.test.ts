import { crc32 } from "node:zlib";
import { Matrix, SepalError } from "@sepal/linalg";
import { affine, gaussianNB, loadModel, pipeline, saveModel } from "@sepal/models";
import { defineClassifier } from "@sepal/models/contract";
import { describe, expect, test, vi } from "vitest";
import { fc, type Json } from "../../../testing/index.js";
import { keeper } from "./own-estimators.mjs";

const X = [1, 2, 8, 9].map((size) => ({ size, tall: size > 5 }));
const y = ["007", "007", "7", "7"];
const model = pipeline(affine({ scale: 2 }), gaussianNB()).fit(X, y);
const text = saveModel(model);
const estimators = [keeper];

function withSortedKeys(_: string, value: Json): Json {
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The file after an edit by someone who also mends the checksum, as the docs define it. */
function forged(edit: (model: Json) => unknown): string {
  const file = JSON.parse(text);
  edit(file.model);
  const checksum = crc32(JSON.stringify(file.model, withSortedKeys)).toString(16).padStart(8, "0");
  return JSON.stringify({ ...file, checksum });
}

function roundTrip(value: unknown): unknown {
  return loadModel(saveModel(keeper({ value }).fit(X, y)), { estimators }).kept;
}

describe("a saved model", () => {
  test("keeps its options, columns, labels and warnings", () => {
    const loaded = loadModel(text);
    expect(loaded.steps[0].spec.options).toEqual({ scale: 2, offset: 0 });
    expect(loaded.columns).toEqual([
      { name: "size", kind: "number" },
      { name: "tall", kind: "boolean" },
    ]);
    expect(loaded.predict([{ tall: true, size: 9 }])).toEqual(["7"]);
    expect([loaded, loaded.classes, loaded.final].every(Object.isFrozen)).toBe(true);
    const own = loadModel(saveModel(keeper().fit(X, y)), { estimators });
    expect(own.warnings).toEqual(["It learns nothing."]);
  });

  test("keeps any state bit for bit", () => {
    const key = fc.constantFrom("$", "__proto__", "constructor", "toJSON", "fields", "10", "a");
    const { state } = fc.letrec((tie) => ({
      state: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(null, true, -0, Number.NaN, 1 / 0, -1 / 0, "NaN", "spec", "\ud800"),
        fc.double(),
        fc.string({ unit: "binary" }),
        fc.float64Array().map((values) => values.subarray(1)),
        fc.int32Array(),
        fc.array(tie("state"), { maxLength: 3 }),
        fc.array(fc.tuple(key, tie("state")), { maxLength: 3 }).map(Object.fromEntries),
      ),
    }));
    fc.assert(fc.property(state, (value) => void expect(roundTrip(value)).toEqual(value)));
  });

  test("packs arrays of small integers, and keeps the other numbers among them", () => {
    const edges = [
      -0,
      0.5,
      Number.NaN,
      2 ** 29 - 1,
      2 ** 29,
      -(2 ** 29),
      2 ** 31,
      -(2 ** 31),
      63,
      64,
      -64,
      -65,
    ];
    const value = [Float64Array, Int32Array].map((Type) =>
      Type.from([...edges, ...new Array(40).keys()]),
    );
    expect(saveModel(keeper({ value }).fit(X, y))).not.toContain('"base64"');
    expect(roundTrip(value)).toEqual(value);
  });

  test("joins a long list of records of arrays, and gives each back bit for bit", () => {
    const number = fc.oneof(fc.constantFrom(0, 0.1, 0.2, Number.NaN), fc.constantFrom(0.3, -0));
    const record = fc.record({
      $: fc.int32Array(),
      repeated: fc.array(number, { maxLength: 3 }).map((numbers) => Float64Array.from(numbers)),
      varied: fc.float64Array(),
    });
    fc.assert(
      fc.property(fc.array(record, { minLength: 8 }), (records) => {
        const value = records.map((fields) => ({ ...fields }));
        expect(saveModel(keeper({ value }).fit(X, y))).toContain('"records"');
        expect(roundTrip(value)).toEqual(value);
      }),
    );
  });

  test("is the same where there is no Buffer, as in a browser", () => {
    vi.stubGlobal("Buffer", undefined);
    try {
      expect(saveModel(loadModel(text))).toBe(text);
    } finally {
      vi.unstubAllGlobals();
    }
  });

  test("treats __proto__ as any other key", () => {
    const kept = roundTrip(JSON.parse('{ "__proto__": { "polluted": true } }')) as Json;
    expect([Object.keys(kept), kept.polluted]).toEqual([["__proto__"], undefined]);
  });

  test("may be reformatted, reordered and given other line ends", () => {
    const pretty = JSON.stringify(JSON.parse(text), withSortedKeys, 2).replaceAll("\n", "\r\n");
    expect(JSON.parse(saveModel(loadModel(`\ufeff${pretty}\n`)))).toEqual(JSON.parse(text));
    expect(saveModel(loadModel(forged(() => {})))).toBe(text);
  });

  test("needs the factory of an estimator that is not built in, even under a built-in name", () => {
    const namesake = defineClassifier({ ...keeper.definition, kind: "gaussianNB" });
    const saved = saveModel(pipeline(affine(), namesake()).fit(X, y));
    expect(() => loadModel(saved)).toThrow(/'gaussianNB', which is not built in.*estimators: \[/);
    expect(
      loadModel(saved, { estimators: [namesake] })
        .predictProba(X)
        .get(0, 0),
    ).toBe(0.5);
    expect(saveModel(loadModel(text, { estimators: [namesake] }))).toBe(text);
    expect(() => loadModel(saved, { estimators: [namesake() as never] })).toThrow(
      /not \[myModel\(\)/,
    );
  });
});

describe("saveModel refuses", () => {
  test.each([
    [gaussianNB(), /not gaussianNB before fitting/],
    [keeper({ value: new Map() }).fit(X, y), /holds a Map, which cannot be saved/],
    [keeper({ value: [undefined] }).fit(X, y), /holds undefined/],
    [keeper({ value: new Matrix(1, 1) }).fit(X, y), /holds a Matrix/],
    [
      keeper({ value: 13 }).fit(X, y),
      /would not load again. In keeper, state must be anything but/,
    ],
    [
      keeper({ value: new Float64Array(50e6).fill(0.5) }).fit(X, y),
      /too large to save.*500,000,000/,
    ],
  ])("what it could not load again (%#)", (fitted, message) => {
    expect(() => saveModel(fitted as never)).toThrow(message);
  });
});

describe("loadModel refuses", () => {
  test.each([
    ["a truncated file", text.slice(0, -9), /cut short/],
    ["an edited file", text.replace('"scale":2', '"scale":3'), /edited or damaged/],
    ["a newer file", text.replace('"version":2', '"version":3'), /newer Sepal.*version 3/],
    ["an empty file", "", /not a saved Sepal model/],
    ["a table", "size,tall\n1,2", /not a saved Sepal model.*starts 'size,tall/],
    ["other JSON", "null", /not a saved Sepal model/],
    ["bytes", Buffer.from(text) as never, /takes the text.*"utf8"/],
    [
      "deep nesting",
      `{"format":"sepal-model","version":1,"model":${"[".repeat(1e5)}${"]".repeat(1e5)}}`,
      /levels of nesting, and the limit is 64/,
    ],
  ])("%s", (_, file, message) => {
    expect(() => loadModel(file)).toThrow(message);
  });

  test.each<[string, (model: Json) => unknown, RegExp]>([
    ["an unknown kind", (m) => Object.assign(m.spec, { kind: "toString" }), /this release lacks/],
    ["a bad option", (m) => Object.assign(m.spec.options, { steps: 1 }), /steps must be an array/],
    ["unsorted labels", (m) => m.classes.reverse(), /classes must be distinct labels/],
    ["mixed labels", (m) => m.classes.push(8), /of one type/],
    ["other inner labels", (m) => m.classes.push("8"), /state.final must be a model of the same/],
    ["a bad column", (m) => m.columns.push({ name: "a", kind: "blob" }), /columns must be/],
    ["state of the wrong size", (m) => m.state.final.columns.pop(), /gaussianNB, state\.\w+ must/],
    [
      "a packed array of another length",
      (m) => m.warnings.push({ $: "int32", packed: "AQE=", length: 1 }),
      /malformed/,
    ],
    [
      "a packed array longer than its text",
      (m) => m.warnings.push({ $: "int32", packed: "AQE=", length: 1e9 }),
      /malformed/,
    ],
    ["a spec alone", (m) => Object.assign(m, m.spec), /holds no fitted estimator/],
  ])("%s, though the checksum matches", (_, edit, message) => {
    expect(() => loadModel(forged(edit))).toThrow(message);
  });

  test("any other change with a SepalError, or gives a model that is safe to use", () => {
    const junk = fc.constantFrom(null, -1, "x", "AAAA", [], {}, { $: "int32" }, { $: "fitted" });
    const check = (path: number[], value: unknown): void => {
      const file = forged((node) => {
        for (const [depth, step] of path.entries()) {
          const keys = Object.keys(node);
          const key = keys[step % keys.length];
          if (depth === path.length - 1 || Object(node[key]) !== node[key]) {
            return Reflect.set(node, key, value);
          }
          node = node[key];
        }
      });
      try {
        expect(loadModel(file).predictProba(X).data.every(Number.isFinite)).toBe(true);
      } catch (error) {
        expect(error).toBeInstanceOf(SepalError);
      }
    };
    fc.assert(fc.property(fc.array(fc.nat(), { minLength: 1 }), junk, check), { numRuns: 500 });
  });
});
