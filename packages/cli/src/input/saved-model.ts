import { readFile } from "node:fs/promises";
import { fileError } from "@sepal/datasets/node";
import { SepalError, show } from "@sepal/linalg";
import { loadModel, type Model } from "@sepal/models";

export async function loadSaved(path = ""): Promise<Model> {
  const text = await readFile(path, "utf8").catch((error) => {
    throw fileError("read", path, error);
  });
  const model = loadModel(text);
  if (model.classes) return model;
  throw new SepalError("invalid-model", `${show(path)} holds a transformer, not a classifier.`);
}
