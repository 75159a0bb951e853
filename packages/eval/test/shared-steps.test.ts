import { makeClassification } from "@sepal/datasets";
import { crossValidate, gridSearch, logLoss } from "@sepal/eval";
import { type Estimator, gaussianNB, pipeline, selectKBest, standardScaler } from "@sepal/models";
import { defineTransformer, rules } from "@sepal/models/contract";
import { expect, test } from "vitest";

const { X, y } = makeClassification({ rows: 90, features: 6 });

test("candidates share the steps that they begin with, and score as they would alone", async () => {
  const fitted: string[] = [];
  const spy = defineTransformer<{ tags: readonly string[] }, null>({
    kind: "spy",
    options: { tags: [rules.listOf(rules.rule("text", (tag) => typeof tag === "string"))] },
    fit(_, { tags }) {
      fitted.push(tags.join());
      return null;
    },
    transform: (_, features) => features,
    saved: () => rules.rule("null", (state) => state === null),
  });
  const build = ({ k, varSmoothing }: { k: number; varSmoothing: number }): Estimator =>
    pipeline(
      spy({ tags: ["first"] }),
      standardScaler(),
      selectKBest({ k }),
      spy({ tags: ["last"] }),
      gaussianNB({ varSmoothing }),
    );
  const metric = logLoss();
  const search = gridSearch({ k: [1, 3], varSmoothing: [1e-9, 0.5] }, build, { cv: 3, metric });
  const { results } = search.fit(X, y);

  // On each of 3 folds, and then once for the winner.
  expect(fitted.filter((tag) => tag === "first")).toHaveLength(3 + 1);
  expect(fitted.filter((tag) => tag === "last")).toHaveLength(3 * 2 + 1);
  for (const { params, foldScores } of results) {
    const { folds } = await crossValidate(build(params), X, y, { cv: 3, metrics: { metric } });
    expect(foldScores).toEqual(folds.map(({ scores }) => scores.metric));
  }
});
