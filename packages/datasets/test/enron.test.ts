import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { type EnronRow, enronColumns, loadIris, makeFictionalFirm } from "@sepal/datasets";
import { loadEnron } from "@sepal/datasets/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { dataTest } from "../../../testing/index.js";
import { scratchFolder } from "./scratch-folder.js";

const PICKLE = "final_project_dataset.pkl";

function saved(contents: string): string {
  const path = join(scratchFolder(), "table.csv");
  writeFileSync(path, contents);
  return path;
}

/** A loopback server's address. */
async function serving(status: number, body: Uint8Array | string): Promise<string> {
  const server = createServer((_, response) => response.writeHead(status).end(body));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** Makes an empty folder the cache, with no SEPAL_DATA. */
function emptyCache(): string {
  const folder = scratchFolder();
  vi.stubEnv("SEPAL_DATA", "");
  vi.stubEnv("XDG_CACHE_HOME", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return folder;
}

describe("the fictional firm", () => {
  const seeds = [0, 1, 2, 3, 4];
  const total = (row: EnronRow, parts: readonly (keyof EnronRow)[]): number =>
    parts.reduce((sum, part) => sum + Number(row[part]), 0);

  test.each(seeds)(
    "seed %i has 146 rows, 18 of interest, one empty, and totals that add up",
    (seed) => {
      const rows = makeFictionalFirm({ seed }).toRecords();
      expect([rows.length, rows.filter((row) => row.poi).length]).toEqual([146, 18]);
      expect(
        rows.filter((row) => (row.total_payments ?? row.total_stock_value) === null),
      ).toHaveLength(1);
      for (const row of rows) {
        expect(total(row, enronColumns.payments)).toBe(row.total_payments ?? 0);
        expect(total(row, enronColumns.stock)).toBe(row.total_stock_value ?? 0);
      }
      const bonuses = rows.slice(0, -1).reduce((sum, row) => sum + (row.bonus ?? 0), 0);
      expect(rows.at(-1)).toMatchObject({ name: "TOTAL", bonus: bonuses, to_messages: null });
    },
  );

  test("persons of interest have larger bonuses, but overlap with the rest", () => {
    const ahead = seeds.flatMap((seed) => {
      const paid = makeFictionalFirm({ seed })
        .toRecords()
        .slice(0, -1)
        .filter((row) => row.bonus);
      const others = paid.filter((row) => !row.poi);
      return paid.flatMap((a) =>
        a.poi ? others.map((b) => Number(a.bonus) > Number(b.bonus)) : [],
      );
    });
    const share = ahead.filter(Boolean).length / ahead.length;
    expect(share).toBeGreaterThan(0.6);
    expect(share).toBeLessThan(0.85);
  });

  test("a seed fixes it", () => {
    expect(makeFictionalFirm().toCsv()).toBe(makeFictionalFirm({ seed: 0 }).toCsv());
    expect(makeFictionalFirm().toCsv()).not.toBe(makeFictionalFirm({ seed: 1 }).toCsv());
  });

  dataTest("it has Enron's columns, and about as many missing values in each", async (pathOf) => {
    const enron = (await loadEnron({ path: pathOf(PICKLE) })).table.describe();
    for (const [j, { name, kind, missing }] of makeFictionalFirm().describe().entries()) {
      expect([name, kind]).toEqual([enron[j].name, enron[j].kind]);
      expect(Math.abs(missing - enron[j].missing), name).toBeLessThan(15);
    }
  });
});

describe("loadEnron", () => {
  test("a CSV with Enron's columns in any order and case gives the one shape", async () => {
    const firm = makeFictionalFirm();
    const reversed = firm.select(...(firm.columnNames.toReversed() as (keyof EnronRow)[]));
    const csv = reversed.toCsv().replace(/.*/, (header) => header.toUpperCase());
    const { table, isOriginal } = await loadEnron({ path: saved(csv) });
    expect(table.toCsv()).toBe(firm.toCsv());
    expect(isOriginal).toBe(false);
  });

  test("another table is refused, with the columns that it lacks", async () => {
    await expect(loadEnron({ path: saved(loadIris().toCsv()) })).rejects.toThrow(
      "This is not the Enron table: it lacks 'salary', 'bonus',",
    );
  });

  dataTest(
    "the pickle keeps its missing values, and equals the CSV once they are 0",
    async (pathOf) => {
      const pickle = await loadEnron();
      const csv = await loadEnron({ path: pathOf("enron-zero-filled.csv") });
      expect(pickle).toMatchObject({ path: pathOf(PICKLE), isOriginal: true });
      expect(pickle.table.column("salary").filter((cell) => cell === null)).toHaveLength(51);
      expect(pickle.table.fill(0).drop("email_address").sort("name").toCsv()).toBe(
        csv.table.drop("email_address").sort("name").toCsv(),
      );
    },
  );
});

// Elsewhere the cache folder cannot be moved by a variable.
describe.runIf(process.platform === "linux")("downloading", () => {
  test("nothing is fetched unless it is asked for", async () => {
    emptyCache();
    await expect(loadEnron({ url: await serving(200, "") })).rejects.toThrow(
      /is not in '.*\.pkl'\. Set the `download` option to true to fetch it\. Set the `path` option/,
    );
  });

  test.each([
    [200, "the file's checksum is not the original's. Nothing was saved."],
    [404, "the server answered 404. Nothing was saved."],
  ])("a wrong answer with status %i saves nothing", async (status, message) => {
    const cache = emptyCache();
    const url = await serving(status, "x".repeat(100_000));
    await expect(loadEnron({ download: true, url })).rejects.toThrow(message);
    expect(readdirSync(cache)).toEqual([]);
  });

  dataTest("a download is cached, and fetched again once damaged", async (pathOf) => {
    const url = await serving(200, readFileSync(pathOf(PICKLE)));
    const cache = emptyCache();
    const { path } = await loadEnron({ download: true, url });
    expect(readdirSync(join(cache, "sepal"))).toEqual([PICKLE]);
    expect((await loadEnron({ url })).table.rowCount).toBe(146);
    writeFileSync(path, "(dp0\n");
    await expect(loadEnron({ url })).rejects.toThrow("The Enron table is damaged in");
    expect((await loadEnron({ download: true, url })).isOriginal).toBe(true);
  });
});

test("the caller's kinds come before the table's own", async () => {
  const path = saved(makeFictionalFirm().toCsv());
  const { table } = await loadEnron({ path, read: { kinds: { " Salary": "string" } } });
  expect(table.select("salary", "bonus").columns.map(({ kind }) => kind)).toEqual([
    "string",
    "number",
  ]);
});
