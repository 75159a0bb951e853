import * as evaluation from "@sepal/eval";
import { Matrix } from "@sepal/linalg";
import { describe, expect, test } from "vitest";
import { edgeCase, expectClose, fc, fixture, type Json } from "../../../testing/index.js";

const {
  accuracy,
  averagePrecision,
  calibrationCurve,
  classificationReport,
  confusionMatrix,
  f1,
  fBeta,
  logLoss,
  matthewsCorrelation,
  precision,
  precisionRecallCurve,
  recall,
  rocAuc,
  rocCurve,
} = evaluation;

describe.each<Json>(fixture(import.meta.url, "metrics").problems)("classes $classes", (problem) => {
  const { yTrue, yPred, probabilities, classes } = problem;
  const positive = classes.at(-1);

  describe.each(["plain", "weighted"])("%s rows, as in scikit-learn", (rows) => {
    const expected = problem[rows];
    const options = rows === "weighted" ? { sampleWeight: problem.weights } : {};

    test.each<Json[]>(expected.scores)("%s %o", (name, settings, value) => {
      const metric = (evaluation as Json)[name](settings);
      expectClose(metric(yTrue, metric.needs === "labels" ? yPred : probabilities, options), value);
    });

    test("confusion matrix and report", () => {
      expect(confusionMatrix(yTrue, yPred, options)).toEqual({
        classes,
        counts: expected.confusion,
      });
      const { perClass, macro, weighted, accuracy } = classificationReport(yTrue, yPred, options);
      expectClose(
        [...perClass, macro, weighted].map((line) => [
          line.precision,
          line.recall,
          line.f1,
          line.support,
        ]),
        [...classes, "macro avg", "weighted avg"].map((name) =>
          Object.values(expected.report[name]),
        ),
      );
      expectClose(accuracy, expected.report.accuracy);
    });

    test("curves, from a matrix or from one score for each row", () => {
      const settings = { ...options, positive };
      for (const scores of [
        Matrix.from(probabilities),
        probabilities.map((row: number[]) => row.at(-1)),
      ]) {
        expectClose(Object.values(rocCurve(yTrue, scores, settings)), expected.roc);
        const whole = rocCurve(yTrue, scores, { ...settings, dropIntermediate: false });
        expectClose(Object.values(whole), expected.wholeRoc);
        const [precisions, recalls, thresholds] = expected.precisionRecall;
        expectClose(Object.values(precisionRecallCurve(yTrue, scores, settings)), [
          precisions,
          recalls,
          [...thresholds, Number.POSITIVE_INFINITY],
        ]);
      }
    });
  });

  test.each(["uniform", "quantile"] as const)("calibration in %s bins", (strategy) => {
    const curve = calibrationCurve(yTrue, probabilities, { positive, nBins: 8, strategy });
    expectClose([curve.positiveShare, curve.meanProbability], problem.calibration[strategy]);
    expect(curve.counts.reduce((a, b) => a + b)).toBe(yTrue.length);
  });
});

test("ROC AUC is the share of pairs in order, for scores of any size and sign", () => {
  const scores = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: 1 });
  fc.assert(
    fc.property(scores, scores, (high, low) => {
      const pairs = high.flatMap((a) => low.map((b) => (a === b ? 0.5 : Number(a > b))));
      const y = [...high.map(() => true), ...low.map(() => false)];
      expectClose(rocAuc()(y, [...high, ...low]), pairs.reduce((a, b) => a + b) / pairs.length);
    }),
  );
});

test("true and 1 are positive by default, even where the rows have none", () => {
  expect(recall()([true, false], [true, true])).toBe(1);
  expect(precision()([-1, 1], [1, 1])).toBe(0.5);
  expect(recall().evaluate([0, 0], [0, 0])).toEqual({
    value: 0,
    warnings: ["recall is undefined, as no row is of the positive class, and counts as 0."],
  });
  expect(averagePrecision()([0, 0], [0.1, 0.2])).toBeNaN();
});

test("classes sets the order, and covers those that the rows lack", () => {
  expect(confusionMatrix(["a"], ["b"], { classes: ["c", "b", "a"] }).counts[2]).toEqual([0, 1, 0]);
  expectClose(logLoss()(["b"], [[0.5, 0.25, 0.25]], { classes: ["a", "b", "c"] }), Math.log(4));
});

test("a matrix that is changed is scored afresh", () => {
  const scores = Matrix.from([
    [0.9, 0.1],
    [0.2, 0.8],
  ]);
  expect(rocAuc()([0, 1], scores)).toBe(1);
  scores.data.reverse();
  scores.data[1] = 1;
  expect(rocAuc()([0, 1], scores)).toBe(0);
});

test.each<[RegExp, () => unknown]>([
  [/f1 cannot tell which of 'ham', 'spam'.*positive: 'spam'.*macro/, () => f1()(["ham"], ["spam"])],
  [/cannot tell which of 1, 2/, () => recall()([1, 2], [1, 2])],
  [/cannot tell which of 'a', 'b'/, () => rocAuc()(["a", "b"], [0.1, 0.9])],
  [/positive is '1', but the classes are 0, 1/, () => f1({ positive: "1" })([0], [1])],
  [/leave out positive or average/, () => f1({ positive: 1, average: "macro" })],
  [/beta must be a number above 0/, () => fBeta({ beta: 0 })],
  [/2 labels, but yPred has 1/, () => accuracy()([0, 1], [0])],
  [/yTrue is empty/, () => accuracy()([], [])],
  [/yPred has 0.7 at row index 0/, () => accuracy()([0], [0.7])],
  [/scores have NaN at row index 1/, () => rocAuc()([0, 1], [0.5, Number.NaN])],
  [/3 columns, but the classes are 0/, () => logLoss()([0], [[0.2, 0.3, 0.5]])],
  [/logLoss needs probabilities.*row index 1/, () => logLoss()([0, 1], [0.5, 3])],
  [/rocCurve is undefined, as no row is of class 1/, () => rocCurve([0, 0], [0.1, 0.2])],
  [/no row is of a negative class/, () => rocCurve([1, 1], [0.1, 0.2])],
])("a mistake is named: %s", (message, act) => {
  expect(act).toThrow(message);
});

edgeCase("confusion-label-order", ({ input, expect: { labels, value } }) => {
  expect(confusionMatrix(input.yTrue, input.yPred)).toEqual({ classes: labels, counts: value });
});

edgeCase("confusion-mixed-label-types", ({ input }) => {
  expect(() => confusionMatrix(input.yTrue, input.yPred)).toThrow(
    /mix of number and string labels/,
  );
});

edgeCase("no-predicted-positives", ({ input: { yTrue, yPred }, expect: { value, warning } }) => {
  const metrics = [
    accuracy(),
    precision(),
    recall(),
    f1(),
    fBeta({ beta: 2 }),
    matthewsCorrelation(),
  ];
  expect(metrics.map((metric) => metric(yTrue, yPred))).toEqual(Object.values(value));
  expect(precision().evaluate(yTrue, yPred).warnings[0]).toContain(warning);
  expect(classificationReport(yTrue, yPred).warnings[0]).toContain(warning);
});

test("a quantile bin's edge is rounded as NumPy rounds it", () => {
  const probabilities = [
    0.6196757547186831, 0.8482216650220743, 0.10464661701174971, 0.9011400323227351,
    0.1769653625474581, 0.9443362003957289, 0.7075455944209696, 0.5754860152516961,
    0.4700283491714179, 0.5297123687361293, 0.16712215906828487, 0.6835968900250086,
    0.5322970458488617,
  ];
  const curve = calibrationCurve([0, 1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0], probabilities, {
    nBins: 21,
    strategy: "quantile",
  });
  expect([...curve.positiveShare]).toEqual([0, 1, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1]);
});

test("a probability on the edge of two quantile bins goes where scikit-learn puts it", () => {
  const curve = calibrationCurve([0, 1, 0, 1], [0.1, 0.2, 0.3, 0.4], {
    nBins: 3,
    strategy: "quantile",
  });
  expect([...curve.positiveShare]).toEqual([0, 1, 0.5]);
});
