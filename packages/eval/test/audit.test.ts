import {
  loadBreastCancer,
  loadDigits,
  loadIris,
  loadWine,
  makeFictionalFirm,
  Table,
} from "@sepal/datasets";
import { readTable } from "@sepal/datasets/node";
import { audit, type Finding, findIdColumns } from "@sepal/eval";
import { type Cell, type Frame, Random } from "@sepal/linalg";
import { describe, expect, test } from "vitest";
import { dataTest } from "../../../testing/index.js";
import { type Cells, frame } from "./frames.js";

const brief = (findings: Finding[]): string[] =>
  findings.map(
    ({ kind, rows, columns }) => `${kind}: ${(rows.length > 0 ? rows : columns).join()}`,
  );
const auditLast = (table: Frame): string[] =>
  brief(audit(table, { target: table.columns.at(-1)?.name }));

/** 200 unremarkable rows, then whatever `cells` adds or replaces. */
function auditWith(cells: Cells): string[] {
  const random = new Random(1);
  const noise = (): number => random.uniform(1, 9);
  return auditLast(frame(200, { a: noise, b: noise, ...cells, label: (row) => row % 2 }));
}

describe("no false alarm", () => {
  test("on wine or breast cancer, and only what is so on Iris and digits", async () => {
    expect(auditLast(await loadWine())).toEqual([]);
    expect(auditLast(await loadBreastCancer())).toEqual([]);
    expect(auditLast(await loadIris())).toEqual(["duplicate-rows: 142"]);
    expect(auditLast(await loadDigits())).toEqual([
      expect.stringMatching(/^constant-columns: [^,]+,[^,]+,[^,]+$/),
    ]);
  });

  dataTest("on penguins, and only ids on Titanic", async (pathOf) => {
    expect(audit(await readTable(pathOf("penguins.csv")), { target: "species" })).toEqual([]);
    expect(brief(audit(await readTable(pathOf("titanic.csv")), { target: "Survived" }))).toEqual([
      "id-column: PassengerId",
      "id-column: Name",
    ]);
  });

  test.each<[string, number, number, (random: Random) => Cell]>([
    ["wide noise", 30, 3000, (random) => random.normal()],
    ["few-valued columns", 2000, 4, (random) => random.integer(3)],
    ["sparse counts", 300, 40, (random) => (random.uniform() < 0.05 ? random.integer(1, 5) : 0)],
    [
      "heavy tails with gaps",
      100,
      12,
      (random) => (random.uniform() < 0.3 ? null : Math.exp(random.normal(0, 4))),
    ],
  ])("on %s", (_, rows, cols, draw) => {
    for (let seed = 0; seed < 5; seed++) {
      const random = new Random(seed);
      const cells = Object.fromEntries(
        Array.from({ length: cols }, (_, col) => [`c${col}`, () => draw(random)]),
      );
      expect(auditLast(frame(rows, { ...cells, label: (row) => row % 3 === 0 }))).toEqual([]);
    }
  });
});

describe("totals", () => {
  for (const file of ["final_project_dataset.pkl", "enron-zero-filled.csv"]) {
    dataTest(`are found in ${file} without the names, as is the empty row`, async (pathOf) => {
      const table = await readTable(pathOf(file));
      const [names, ...rest] = table.columns;
      const named = ({ rows }: Finding): unknown[] =>
        rows.map((row) => names.categories?.[names.values[row]]);
      const findings = audit({ rowCount: table.rowCount, columns: rest }, { target: "poi" });
      expect(
        findings
          .filter(({ rows }) => rows.length > 0)
          .map((found) => [found.kind, ...named(found)]),
      ).toEqual([
        ["totals-row", "TOTAL"],
        ["empty-rows", "LOCKHART EUGENE E"],
      ]);
      expect(findings.at(-1)?.message).toMatch(/true has only 18 of 146 rows.*87.7% accurate/);
    });
  }

  test("are found in the fictional firm", () => {
    expect(
      audit(makeFictionalFirm(), { target: "poi" }).filter(({ kind }) => kind === "totals-row"),
    ).toHaveLength(1);
  });

  test("are found beside means, and with subtotals", () => {
    const line = (sales: number, costs: number, rate: number): Record<string, number> => ({
      sales,
      costs,
      rate,
    });
    const north = [line(12, 5, 0.2), line(30, 9, 0.4), line(7, 8, 0.3), line(49, 22, 0.3)];
    const south = [line(20, 1, 0.5), line(21, 4, 0.6), line(9, 2, 0.7), line(50, 7, 0.6)];
    const table = Table.fromRecords([...north, ...south, line(99, 29, 0.45)]);
    expect(brief(audit(table))).toEqual(["totals-row: 3", "totals-row: 7", "totals-row: 8"]);
  });
});

test("empty rows, repeats under new row numbers, and constant columns are found", () => {
  const cell = (scale: number) => (row: number) =>
    row === 7 || row === 9 ? null : Math.sin(scale * (row % 198));
  expect(
    auditWith({ id: (row) => row, a: cell(1), b: cell(2), year: () => 2020, note: () => null }),
  ).toEqual([
    "empty-rows: 7,9",
    "duplicate-rows: 198,199",
    "id-column: id",
    "constant-columns: year,note",
  ]);
});

test.each<[string, Cells, string]>([
  ["numbers", { refund: (row) => (row % 2) * 500 + row / 7 }, "leaking-column: refund"],
  [
    "numbers with a slip",
    { refund: (row) => (row === 50 ? 520.5 : (row % 2) * 500 + row / 7) },
    "leaking-column: refund",
  ],
  ["codes", { status: (row) => row % 6 }, "leaking-column: status"],
  ["text", { status: (row) => "abcd"[row % 4] }, "leaking-column: status"],
  [
    "gaps on one side",
    { closed: (row) => (row % 4 === 0 ? null : Math.sin(row)) },
    "leaking-gaps: closed",
  ],
  [
    "gaps in two columns together",
    {
      p: (row) => (row % 4 < 2 ? null : Math.sin(row)),
      q: (row) => (row % 4 === 0 || row % 4 === 3 ? null : Math.cos(row)),
    },
    "leaking-gaps: p,q",
  ],
])("a label given away by %s is found", (_, cells, expected) => {
  expect(auditWith(cells)).toEqual([expected]);
});

test("rows without a label are passed over, and mistakes are named", () => {
  const table = frame(40, {
    a: (row) => Math.sin(row),
    label: (row) => (row < 20 ? null : row % 2),
  });
  expect(auditLast(table)).toEqual([]);
  expect(() => audit(table, { target: "lable" })).toThrow(/no column 'lable'/);
  expect(() => audit([] as never)).toThrow(/audit takes a table/);
});

describe("id columns", () => {
  const order = new Random(0).permutation(60);
  const isId = (name: string, cell: (row: number) => Cell): boolean =>
    findIdColumns(frame(60, { [name]: cell })).length > 0;

  test.each([
    "id",
    "PassengerId",
    "customerID",
    "userid",
    "ID_client",
    "Row No.",
    "account_number",
    "Unnamed: 0",
  ])("%s is one, though shuffled and gapped", (name) =>
    expect(isId(name, (row) => (row === 3 ? null : 10_000 + 37 * order[row]))).toBe(true),
  );

  test.each(["", "#", "index", "No", "X", "column1"])(
    "'%s' is one only if it numbers the rows",
    (name) => {
      expect([
        isId(name, (row) => order[row] + 1),
        isId(name, (row) => 1900 + 37 * order[row]),
      ]).toEqual([true, false]);
    },
  );

  test.each([
    "hours",
    "x",
    "year",
    "lipid",
    "amount_paid",
    "number of visits",
    "body mass index",
    "column2",
  ])("%s is a measurement, even where it runs 1, 2, 3", (name) =>
    expect(isId(name, (row) => row + 1)).toBe(false),
  );

  test("an id that repeats is a category, and text that never does is an id", () => {
    expect([
      isId("store_id", (row) => row % 5),
      isId("pipe ID", (row) => row / 8),
      isId("who", (row) => `p${row}`),
    ]).toEqual([false, false, true]);
  });

  dataTest(
    "are found in Kaggle's Iris file, and not in the one without a header",
    async (pathOf) => {
      const idsOf = async (file: string): Promise<string[]> =>
        findIdColumns(await readTable(pathOf(file)));
      expect(await idsOf("iris-kaggle.csv")).toEqual(["Id"]);
      expect(await idsOf("iris-uci.data")).toEqual([]);
    },
  );
});

test("ranks infinite values like any others", () => {
  const ends = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  const table = frame(200, {
    ratio: (row) => ends[row] ?? (row % 2) * 1000 + row,
    noise: (row) => (row === 5 ? ends[1] : (row * 37) % 101),
    label: (row) => row % 2,
  });
  expect(auditLast(table)).toEqual(["leaking-column: ratio"]);
});

test("a counter under any name, an id that repeats and addresses are found", () => {
  expect(
    auditWith({
      specimen: (row) => 7001 + row,
      patient_id: (row) => row % 41,
      sender: (row) => `user${row % 5}@example.com`,
    }),
  ).toEqual(["id-column: specimen", "subject-column: patient_id", "address-column: sender"]);
});

test("a numeric target is audited for columns that track it, and never for imbalance", () => {
  const price = (row: number): number => 100 + 50 * Math.sin(row);
  const table = frame(200, {
    area: (row) => price(row) + 20 * Math.cos(3 * row),
    tax: (row) => -price(row) / 5 + Math.cos(7 * row) / 100,
    price,
  });
  expect(auditLast(table)).toEqual(["leaking-column: tax"]);
  const counts = frame(200, { a: Math.sin, visits: (row) => (row < 190 ? row % 2 : 7) });
  expect(auditLast(counts)).toEqual(["imbalance: visits"]);
  expect(audit(counts, { target: "visits", task: "regression" })).toEqual([]);
});
