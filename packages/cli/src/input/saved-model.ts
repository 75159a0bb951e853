import { readFile } from "node:fs/promises";
import { fileError } from "@sepal/datasets/node";
import { SepalError, show } from "@sepal/linalg";
import { type FittedTransformer, loadModel, type Predictor } from "@sepal/models";
import type { Preset } from "../preset.js";

export interface SavedModel {
  readonly model: Predictor;
  /** Other names that files give to one of its columns. */
  aliases?(column: string): string[];
}

/** The model that `--load` names, or else the preset's. */
export async function loadSaved(load: string | undefined, { saved }: Preset): Promise<SavedModel> {
  const path = load ?? (saved?.path as string);
  const text = await readFile(path, "utf8").catch((error) => {
    throw fileError("read", path, error);
  });
  const model = loadModel<Predictor | FittedTransformer>(text);
  if ("predict" in model)
    return { model, aliases: load === undefined ? saved?.aliases : undefined };
  throw new SepalError("invalid-model", `${show(path)} holds a transformer, which cannot predict.`);
}
