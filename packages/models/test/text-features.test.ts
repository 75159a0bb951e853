import { Random } from "@sepal/linalg";
import {
  autoPrepare,
  loadModel,
  logisticRegression,
  pipeline,
  saveModel,
  textFeatures,
} from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose, fixture } from "../../../testing/index.js";
import { namesOf, times, trainingOutput } from "./sample.js";

const { phrases } = fixture(import.meta.url, "transformers");
const rows: string[][] = phrases.texts.map((text: string) => [text]);
const [training, query] = [rows.slice(0, 60), rows.slice(60)];

test("weighs terms as scikit-learn's sublinear tf-idf does", () => {
  const fitted = textFeatures().fit(training);
  const terms = fitted.terms[0] as string[];
  expect(terms.toSorted()).toEqual(phrases.terms);
  const output = fitted.transform(query).toArray();
  expectClose(
    output.map((row) => phrases.terms.map((term: string) => row[terms.indexOf(term)])),
    phrases.weights,
  );
});

test("scores as scikit-learn's ridge regression on those weights does, before and after saving", () => {
  const fitted = textFeatures().fit(training, phrases.y);
  const scores = fitted.transform(query);
  expectClose(scores.data, phrases.scores, 1e-3);
  expect(loadModel(saveModel(fitted)).transformToFrame(query)).toEqual(
    fitted.transformToFrame(query),
  );
});

test("splits plain English as it does any other text", () => {
  const plain = "It's 4.5/5, isn't it?! A_b\t#1 'quoted' rock'n'roll ~x^y";
  const termsOf = (text: string): unknown => textFeatures().fit(times(5, () => [text])).terms;
  expect(termsOf(plain)).toEqual(termsOf(`${plain} —`));
});

test("weighs a text alike in training and later, however long it is", () => {
  const X = [...training, [`${"so ".repeat(4000)}${phrases.texts[0]}`], [null]];
  const step = textFeatures({ output: "terms" });
  const y = times(X.length, (row) => row + 0.5);
  expect(trainingOutput(step, X, y)).toEqual(step.fit(X).transform(X).toArray());
});

test("gives the next step no trace of the targets of a row's own group", () => {
  const groups = times(60, (row) => row % 20);
  const changed = phrases.y.with(20, 1000.5).with(40, -77.5);
  expect(trainingOutput(textFeatures(), training, changed, { groups })[0]).toEqual(
    trainingOutput(textFeatures(), training, phrases.y, { groups })[0],
  );
});

test("learns nothing from a row of weight 0", () => {
  const sampleWeight = times(80, (row) => (row < 60 ? 1e-9 : 0));
  const y = [...phrases.y, ...times(20, () => 1e6)];
  expectClose(
    textFeatures().fit(rows, y, { sampleWeight }).transform(query),
    textFeatures().fit(training, phrases.y).transform(query).toArray(),
  );
});

test("keeps no word that is in fewer than 5 rows, however often those repeat it", () => {
  const X = times(20, (row) => ({
    note: `Don’t CALL! ${row < 4 ? "zebedee zebedee zebedee" : ""}`,
  }));
  const fitted = textFeatures().fit(X);
  expect(fitted.terms).toEqual([["!", "call", "don't", "call !", "don't call"]]);
  expect(saveModel(fitted)).not.toContain("zebedee");
  expect(
    fitted.transform([{ note: null }, { note: "zebedee" }]).data.every((value) => value === 0),
  ).toBe(true);
  expect(() => textFeatures({ minRows: 4 })).toThrow(/minRows/);
});

test.each([
  ["Chinese", "我们今天在这里买了东西", "", "很好", "太差"],
  ["Japanese", "きょうはここでものをかいました", "", "最高", "最悪"],
  ["Thai", "กขคงจฉชซญดตถทนบปผพฟมยรลวสหอ", "", "ดีมาก", "แย่"],
  ["Russian", "абвгдежзиклмнопрст", " ", "отлично", "ужасно"],
  ["Hindi", "कखगघचछजझटठडढतथदध", " ", "अच्छा", "बुरा"],
])("finds what matters in %s, and so does autoPrepare", (_, letters, space, good, bad) => {
  const random = new Random(0);
  const filler = (): string => times(7, () => letters[random.integer(letters.length)]).join(space);
  const y = times(400, (row) => row % 2 === 0);
  const X = y.map((isGood) => [[filler(), isGood ? good : bad, filler()].join(space)]);
  for (const step of [textFeatures(), autoPrepare()]) {
    const model = pipeline(step, logisticRegression()).fit(X.slice(0, 300), y.slice(0, 300));
    expect(model.predict(X.slice(300))).toEqual(y.slice(300));
  }
});

test("gives a score for each of three classes, and bounds the terms", () => {
  const X = times(60, (row) => ({ size: row, note: `about ${["cats", "dogs", "owls"][row % 3]}` }));
  const y = times(60, (row) => "cdo"[row % 3]);
  const model = pipeline(textFeatures(), logisticRegression()).fit(X, y);
  expect(namesOf(model.final)).toEqual([
    "size",
    "note (score c)",
    "note (score d)",
    "note (score o)",
  ]);
  expect(model.predict(X)).toEqual(y);
  expect(textFeatures({ output: "terms", maxTerms: 2 }).fit(X, y).terms).toEqual([
    null,
    ["about", "cats"],
  ]);
});

test("says so when it leaves out a column in which no word recurs", () => {
  const X = times(20, (row) => ({ size: row, id: `k${row}` }));
  expect(textFeatures().fit(X).warnings).toEqual([expect.stringContaining("left out column 'id'")]);
});
