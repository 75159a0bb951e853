import {
  type Analysis,
  type AnalysisOptions,
  analyse,
  type ReportInput,
  type TwoClassFigures,
} from "@sepal/cli/report";
import { Table } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import { type TableFlags, tableInput } from "../../dist/report/input/table-input.js";

export const OPTIONS: AnalysisOptions = {
  seed: 42,
  effort: "quick",
  versions: { sepal: "0.0.0", node: "20" },
  command: "sepal report",
  stage: (_, work) => work(() => {}),
};

export function analyseQuickly<Figures = TwoClassFigures>(
  input: ReportInput,
  options: Partial<AnalysisOptions> = {},
): Promise<Analysis<Figures>> {
  return analyse(input, { ...OPTIONS, ...options }) as Promise<Analysis<Figures>>;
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

export function inputOf(records: readonly Claim[], flags: Partial<TableFlags> = {}): ReportInput {
  const source = { file: "claims.csv", sha256: null, credit: null };
  return tableInput(Table.fromRecords(records), source, { target: "outcome", ...flags });
}
