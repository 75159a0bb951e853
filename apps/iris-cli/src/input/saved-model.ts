import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { fileError } from "@sepal/datasets/node";
import { SepalError, show } from "@sepal/linalg";
import { loadModel, type Model } from "@sepal/models";

/** The build writes it beside the bundle. */
const STUDY_MODEL = fileURLToPath(new URL("study-model.json", import.meta.url));

/** The model that `--load` names, or else the Iris study's. */
export async function loadSaved(path = STUDY_MODEL): Promise<Model> {
  const text = await readFile(path, "utf8").catch((error) => {
    throw fileError("read", path, error);
  });
  const model = loadModel(text);
  if (model.classes) return model;
  throw new SepalError("invalid-model", `${show(path)} holds a transformer, not a classifier.`);
}
