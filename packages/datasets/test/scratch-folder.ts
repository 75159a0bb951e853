import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** An empty folder that lasts as long as the running test. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "sepal-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}
