import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Table } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import { afterAll } from "vitest";
import { type Analysis, type AnalysisOptions, analyse } from "../dist/analysis/analyse.js";
import { type TableFlags, tableStudy } from "../dist/study/any-table.js";
import type { Study } from "../dist/study/study.js";

const MAIN = fileURLToPath(new URL("../dist/main.js", import.meta.url));

/** A folder that is removed after the calling file's tests. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "enron-report-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs the command in a folder, where it finds no Enron table. */
export function enronReport(
  cwd: string,
  ...words: string[]
): { status: number | null; stdout: string; stderr: string } {
  const env = { ...process.env, SEPAL_DATA: "", HOME: cwd, XDG_CACHE_HOME: cwd, LOCALAPPDATA: cwd };
  return spawnSync(process.execPath, [MAIN, ...words], { cwd, env, encoding: "utf8" });
}

/** The study with two shuffles in its control, which is most of a small table's work. */
export function analyseQuickly(
  study: Study,
  options: Partial<AnalysisOptions> = {},
): Promise<Analysis> {
  const protocol: Study["protocol"] = (size, settings) => {
    const full = study.protocol(size, settings);
    return { ...full, control: { ...full.control, shuffles: 2 } };
  };
  const versions = { sepal: "0.0.0", node: "20" };
  return analyse(
    { ...study, protocol },
    { seed: 42, versions, command: "enron-report", stage: (_, work) => work(() => {}), ...options },
  );
}

export type Claim = Record<string, string | number | Date | null>;

/** Claims of which every fourth is a fraud, and tends to be larger. */
export function claims(length = 48): Claim[] {
  const random = new Random(1);
  return Array.from({ length }, (_, row) => ({
    claim: `C${row + 1}`,
    amount: Math.round(random.normal(row % 4 === 0 ? 1600 : 1000, 300)),
    age: row % 7 === 3 ? null : Math.round(random.normal(40, 9)),
    region: ["north", "south", "east"][row % 3],
    filed: new Date(Date.UTC(2020, 0, 1 + ((row * 37) % 300))),
    outcome: row % 4 === 0 ? "fraud" : "honest",
  }));
}

export function studyOf(records: readonly Claim[], flags: Partial<TableFlags> = {}): Study {
  const source = { file: "claims.csv", sha256: null, credit: null };
  return tableStudy(Table.fromRecords(records), source, { target: "outcome", ...flags });
}
