// A compiled module passes the type checker on its merits, under the strictest settings in use.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as models from "@sepal/models";
import { compileModel } from "@sepal/models/compile";
import { expect, onTestFinished, test } from "vitest";
import { LIB_REFERENCE } from "../dist/compile/declarations.js";
import { NAME_MARK, TYPE_MARK } from "../dist/compile/marks.js";
import { DECLARATIONS } from "../dist/compile/source.generated.js";
import { customers } from "./customers.js";

const compilerOptions = {
  strict: true,
  target: "es2015",
  lib: ["es2015"],
  types: [],
  noEmit: true,
  allowUnreachableCode: false,
  allowUnusedLabels: false,
  erasableSyntaxOnly: true,
  exactOptionalPropertyTypes: true,
  noFallthroughCasesInSwitch: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  noPropertyAccessFromIndexSignature: true,
  noUncheckedIndexedAccess: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
};

function typeErrorsIn(modules: readonly string[]): string {
  const folder = mkdtempSync(join(tmpdir(), "sepal-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [at, text] of modules.entries()) writeFileSync(join(folder, `${at}.ts`), text);
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const { status, stdout, stderr } = spawnSync("tsc", {
    cwd: folder,
    shell: true,
    encoding: "utf8",
  });
  return status === 0 ? "" : stdout + stderr;
}

test("all code that a module can hold is well typed", () => {
  // A module declares each part as `any`, so a part that passes alone passes in any company.
  const parts = DECLARATIONS.flatMap(({ variants }) => variants).map(
    (code, at) =>
      `export const part${at}: any = ${code.replace(NAME_MARK, "other").replaceAll(TYPE_MARK, ":any")};`,
  );
  expect(typeErrorsIn([[LIB_REFERENCE, "declare const other: any;", ...parts].join("\n")])).toBe(
    "",
  );
});

test("whole modules are too, with no check turned off", () => {
  const { rows, left, spend } = customers(200);
  const prepare = models.autoPrepare({ standardize: true });
  const fitted = [
    models.pipeline(prepare, models.logisticRegression()).fit(rows, left),
    models.pipeline(prepare, models.kNeighborsRegressor()).fit(rows, spend),
    models.gradientBoosting({ maxIter: 5 }).fit(rows, left),
    models.logisticRegression().fit([[0], [1], [2]], [false, true, true]),
  ];
  const modules = fitted.flatMap((model) =>
    [false, true].map((reasons) => compileModel(model, { reasons })),
  );
  expect(modules.join()).not.toContain("@ts-");
  expect(typeErrorsIn(modules)).toBe("");
});
