import { join } from "node:path";
import { loadModel } from "@sepal/models";
import { beforeAll, expect, test } from "vitest";
import { fruit, Workspace } from "./workspace.js";

const cli = new Workspace({ "fruit.csv": fruit(), "own.ts": "export const mine = 1;\n" });
const COMPILE = "compile --load fruit.json --out";

beforeAll(() => cli.output("train --data fruit.csv --model tree --out fruit.json"));

test("the module answers as the saved model does", async () => {
  await cli.output(`${COMPILE} fruit.mjs --reasons`);
  const { predict } = await import(join(cli.folder, "fruit.mjs"));
  const row = { weight: 120, colour: "Yellow", chill: null };
  const { reasons, ...answer } = loadModel(cli.read("fruit.json")).predictOne(row, { reasons: 1 });
  expect(predict(row, { reasons: 1 })).toEqual({
    ...answer,
    reasons: [{ ...reasons[0], effect: expect.closeTo(reasons[0].effect, 9) }],
  });
});

test("it replaces its own module, and other code only with --force", async () => {
  await cli.output(`${COMPILE} fruit.ts`);
  await cli.output(`${COMPILE} fruit.ts`);
  expect(cli.read("fruit.ts")).toContain('export type Label = "apple" | "lemon" | "melon";');
  expect(await cli.refusal(`${COMPILE} own.ts`)).toContain("is not a compiled model");
  expect(cli.read("own.ts")).toBe("export const mine = 1;\n");
  await cli.output(`${COMPILE} own.ts --force`);
});

test("the file's ending must name a language, and a level must be a share", async () => {
  expect(await cli.refusal(`${COMPILE} fruit.py`)).toContain("must end in .ts, .mts, .js or .mjs");
  expect(await cli.refusal(`${COMPILE} fruit.js --level 90`)).toContain("--level");
});
