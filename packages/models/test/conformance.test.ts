import { createPool } from "@sepal/models";
import { conformanceChecks } from "@sepal/models/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { keeper } from "./own-estimators.mjs";
import { specs } from "./specs/index.js";

const pool = createPool({ threads: 2 });
// Until its workers are ready, a pool runs small jobs on this thread.
beforeAll(() => pool.start());
afterAll(() => pool.close());

describe.each(Object.entries(specs))("%s", (title, spec) => {
  const learns = !title.includes("baseline");
  for (const { name, run } of conformanceChecks(spec, { pool, learns })) test(name, run);
});

test("an estimator of one's own fails just the checks that it breaks", async () => {
  const failed: string[] = [];
  for (const { name, run } of conformanceChecks(keeper(), { estimators: [keeper] })) {
    await Promise.resolve()
      .then(run)
      .catch(() => failed.push(name));
  }
  expect(failed).toEqual(["learns classes that lie apart"]);
});
