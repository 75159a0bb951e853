import { expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { bytesOf, type ImportCase, importCases } from "../../models/test/import-cases.js";
import { Workspace } from "./workspace.js";

const FILES = ["lightgbm-4.7/binary.txt", "xgboost-2.1/dart.ubj"];
const here = new Workspace({ "notes.txt": "mine" });
const [lightgbm, xgboost] = FILES.map((file, at) => {
  here.write(["model.txt", "model.ubj"][at], bytesOf(file));
  return importCases.find((found) => found.file === file) as ImportCase;
});

async function probabilities(
  saved: string,
  { rows }: ImportCase,
  label: string,
): Promise<number[]> {
  const answers = await here.json(`predict --load ${saved}`, JSON.stringify(rows));
  return answers.map(
    (answer: { probabilities: Record<string, number> }) => answer.probabilities[label],
  );
}

test.concurrent("an imported model predicts from a file that has the original names", async () => {
  const said = await here.output("import model.txt --classes stayed,churned --out a.json");
  expect(said).toContain("one of 'churned', 'stayed', with 4 rounds");
  expectClose(await probabilities("a.json", lightgbm, "churned"), lightgbm.predictions);
});

test.concurrent("categories that the file lacks are asked for by their flag", async () => {
  expect(await here.refusal("import model.ubj --out b.json")).toContain("give --categories");
  const colours = `colour=${JSON.stringify(xgboost.options.categories?.colour)}`;
  const result = await here.json(
    `import model.ubj --out b.json --classes=-1,1 --categories ${colours} --categories shop=10,20,35`,
  );
  expect(result).toMatchObject({ task: "classification", classes: [-1, 1], rounds: 4, notes: [] });
  expectClose(await probabilities("b.json", xgboost, "1"), xgboost.predictions, 1e-5);
});

test.concurrent("the number that was missing in training has a flag", async () => {
  const file = "xgboost-3.4/missing.json";
  const known = importCases.find((found) => found.file === file) as ImportCase;
  here.write("missing.json", bytesOf(file));
  await here.output("import missing.json --missing 0 --out c.json");
  const answers = await here.json("predict --load c.json", JSON.stringify(known.rows));
  const values = answers.map(({ value }: { value: number }) => value);
  expectClose(values, known.predictions, 1e-5);
});

test.concurrent("it replaces neither its input nor a file of another kind", async () => {
  await here.refusal("import model.txt --out model.txt --force");
  expect(await here.refusal("import model.txt --out notes.txt")).toContain("--force");
  expect(here.read("notes.txt")).toBe("mine");
  expect(here.read("model.txt")).toBe(bytesOf(FILES[0]).toString());
});
