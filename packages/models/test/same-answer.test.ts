import { readdirSync } from "node:fs";
import { Table } from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import type { Schema } from "@sepal/linalg";
import { autoPrepare, type Input, loadModel, pipeline, saveModel } from "@sepal/models";
import { describe, expect, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { times } from "./sample.js";
import { specs } from "./specs/index.js";

/** The rows that scripts/fixtures/new_rows.py writes in every format. */
const FOLDER = new URL("fixtures/new-rows/", import.meta.url);
const WRITTEN = [
  { price: 850.5, branch: "02", member: true, joined: new Date("2023-02-11"), plan: "Yearly" },
  {
    price: 1.234,
    branch: "01",
    member: false,
    joined: new Date("2023-11-02T10:30Z"),
    plan: "monthly",
  },
  { price: null, branch: "03", member: true, joined: new Date("2023-05-06"), plan: "NA" },
  { price: -999, branch: null, member: false, joined: null, plan: "never seen" },
  { price: 12, branch: "02", member: null, joined: new Date("2023-12-25"), plan: null },
];

const lines = times(120, (i) =>
  [
    i % 10 === 0 ? -999 : (((i * 37) % 900) + 0.25).toFixed(2),
    ["01", "02", "03", "X9"][i % 4],
    i % 5 < 2,
    `${1 + (i % 28)}/${1 + (i % 12)}/2023`,
    ["Monthly", "Yearly", "EU", "NA", "Yearly"][(i >> 1) % 5],
  ].join(),
);
const X = await readTable(new Blob([["price,branch,member,joined,plan", ...lines].join("\n")]), {
  missing: ["-999"],
});
const y = times(120, (i) => ((i % 4) + ((i >> 1) % 5) + Number((i * 37) % 900 > 450)) % 3);

const orNull = <T>(values: fc.Arbitrary<T>): fc.Arbitrary<T | null> =>
  fc.option(values, { freq: 6 });
const anyRow = fc.record({
  price: orNull(
    fc.oneof(
      fc.constant(-999),
      fc.integer({ min: 0, max: 9e5 }).map((n) => n / 1000),
    ),
  ),
  branch: orNull(fc.constantFrom("01", "02", "3", "x9", "77")),
  member: orNull(fc.boolean()),
  joined: orNull(
    fc.date({ min: new Date("2022-01-01"), max: new Date("2025-01-01"), noInvalidDate: true }),
  ),
  plan: orNull(fc.constantFrom("Monthly", " yearly", "NA", "N/A", "", "new")),
});

interface Answerer {
  readonly schema: Schema;
  answers(rows: Input): unknown[];
}

/** Fits the spec as it is if it takes such a table, and otherwise after `autoPrepare`. It is then saved and loaded. */
function fitted(spec: (typeof specs)[string]): Answerer {
  const { text, gaps } = spec.definition.accepts ?? {};
  const isComposite =
    ["pipeline", "chain", "columns"].includes(spec.kind) ||
    "estimator" in spec.options ||
    "members" in spec.options;
  const takesTable = text && gaps && !isComposite && spec.kind !== "imputer";
  const whole = takesTable ? spec : pipeline(autoPrepare({ standardize: true }), spec as never);
  const model = loadModel(saveModel((whole as typeof spec).fit(X, y))) as never as Record<
    string,
    (rows: Input) => never
  > &
    Answerer;
  return {
    schema: model.schema,
    answers(rows: Input): unknown[] {
      if (model.transformToFrame) return new Table(model.transformToFrame(rows)).toRecords();
      return model.predictProba
        ? (model.predictProba(rows) as { toArray(): unknown[] }).toArray()
        : model.predict(rows);
    },
  };
}

describe.each(Object.entries(specs))("%s", (_, spec) => {
  test("a row's answer is the same however it arrives", async () => {
    const like = fitted(spec);
    const { answers } = like;
    const shouted = (row: object): object =>
      Object.fromEntries(
        Object.entries(row)
          .reverse()
          .map(([key, cell]) => [key.toUpperCase(), cell]),
      );
    const property = fc.asyncProperty(
      fc.array(anyRow, { minLength: 1, maxLength: 6 }),
      async (rows) => {
        const alone = rows.flatMap((row) => answers([row]));
        const json = JSON.stringify(rows);
        const table = Table.fromRecords(rows);
        expect(answers(rows)).toEqual(alone);
        expect(answers(rows.map((row, i) => (i % 2 ? shouted(row) : row)))).toEqual(alone);
        expect(answers(rows.map(Object.values))).toEqual(alone);
        expect(answers(JSON.parse(json))).toEqual(alone);
        expect(answers(table)).toEqual(alone);
        for (const text of [json, table.toCsv()]) {
          expect(answers(await readTable(new Blob([text]), { like }))).toEqual(alone);
        }
      },
    );
    await fc.assert(property, { numRuns: 8 });

    const expected = WRITTEN.flatMap((row) => answers([row]));
    for (const file of readdirSync(FOLDER)) {
      expect(answers(await readTable(new URL(file, FOLDER), { like })), file).toEqual(expected);
    }
  });
});
