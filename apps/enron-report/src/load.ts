import { type ReportFlags, type ReportPreset, readOptionsOf } from "@sepal/cli";
import { loadEnron } from "@sepal/datasets/node";
import { message, SepalError } from "@sepal/linalg";
import { enronInput, firmInput } from "./study/enron.js";

interface Flags extends ReportFlags {
  readonly download?: boolean;
  readonly sample?: boolean;
}

export async function load(flags: Flags): ReturnType<ReportPreset["load"]> {
  const { data, download, sample } = flags;
  if (sample) return { input: firmInput() };
  try {
    const found = await loadEnron({ path: data, download, read: readOptionsOf(flags) });
    return { input: enronInput(found), path: found.path };
  } catch (error) {
    if (!(error instanceof SepalError) || download) throw error;
    const { code, parts } = error;
    if (data === undefined && code === "io-failed") {
      throw new SepalError(code, message`${parts} Or use --sample, for a fictional firm.`);
    }
    if (code !== "missing-column") throw error;
    throw new SepalError(
      code,
      message`${parts} For a table of your own, name its label with --target.`,
    );
  }
}
