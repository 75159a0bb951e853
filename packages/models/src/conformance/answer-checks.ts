// What every model promises of one row, in the library and once it is compiled.
import assert from "node:assert/strict";
import type { SepalError } from "@sepal/linalg";
import { type CompileOptions, compileModel } from "../compile/compile-model.js";
import type { PredictOneOptions, RowAnswer } from "../contract/answer.js";
import type { Estimator } from "../contract/estimator.js";
import type { Predictor } from "../contract/predictor.js";
import { withMetadata } from "../tasks/answer/profiled.js";
import {
  asRecords,
  assertClose,
  type Check,
  type ConformanceOptions,
  sample,
  toChecks,
} from "./check.js";

export type CompiledPredict = (row: object, options?: PredictOneOptions) => RowAnswer;

const { X, y } = sample(150);
const ALL_REASONS = { reasons: 1000 };

export async function importCompiled(
  model: Predictor,
  options?: CompileOptions,
): Promise<CompiledPredict> {
  const source = compileModel(model, { ...options, language: "js" });
  return (await import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`))
    .predict;
}

/** An answer as JSON with its numbers taken out, or the code of a refusal. */
function formOf(answer: () => RowAnswer): [form: string, numbers: number[]] {
  const numbers: number[] = [];
  try {
    const form = JSON.stringify(answer(), (key, value) =>
      typeof value === "number" && key !== "label" ? numbers.push(value) : value,
    );
    return [form, numbers];
  } catch (error) {
    const { name, code } = error as SepalError;
    if (name !== "SepalError") throw error;
    return [code, numbers];
  }
}

/** The compiled model gives each row the same answer and reasons, or the same refusal. */
export async function assertCompilesAlike(
  model: Predictor,
  rows: readonly object[],
): Promise<void> {
  // Without reasons a model may be written in a shorter form.
  for (const options of [ALL_REASONS, undefined]) {
    const predict = await importCompiled(model, { reasons: Boolean(options) });
    for (const row of rows) {
      const [form, numbers] = formOf(() => predict(row, options));
      const [expectedForm, expected] = formOf(() => model.predictOne(row, options));
      assert.equal(form, expectedForm);
      assertClose(numbers, expected);
    }
  }
}

/** With a typical row, a model that has no contributions has reasons too. */
function withTypicalRow(model: Predictor): Predictor {
  const columns = model.columns.map((column) => ({
    ...column,
    missing: 0,
    importance: 0.25,
    typical: 1,
    low: -2,
    high: 4,
  }));
  return withMetadata(model, { profile: { rows: X.length, columns } });
}

export function answerChecks(spec: Estimator, { estimators = [] }: ConformanceOptions): Check[] {
  const usual = [...sample(20, 1).X, ...X.slice(0, 4)];
  const unusual = [
    [Number.NaN, 1, 2, 3],
    [0, 30, -30, 1],
    [1, 2, 3],
    [1, 2, 3, 1 / 0],
  ];
  return toChecks({
    "answers one row as predict does, in plain JSON"() {
      const model = spec.fit(asRecords(X), y);
      const answers = asRecords(usual).map((row) => model.predictOne(row, ALL_REASONS));
      assert.deepEqual(
        answers.map((answer) => ("label" in answer ? answer.label : answer.value)),
        model.predict(usual),
      );
      assert.deepEqual(JSON.parse(JSON.stringify(answers)), answers);
    },

    "answers alike when compiled":
      estimators.length === 0 &&
      (async (): Promise<void> => {
        const rows = [...usual, ...unusual];
        await assertCompilesAlike(spec.fit(X, y), rows);
        const twoClasses = y.map((cluster) => Number(cluster === 0));
        await assertCompilesAlike(
          withTypicalRow(spec.fit(asRecords(X), twoClasses)),
          asRecords(rows),
        );
      }),
  });
}
