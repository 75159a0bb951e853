import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import {
  type Column,
  type ColumnKind,
  looseName,
  message,
  printable,
  SepalError,
  showList,
} from "@sepal/linalg";
import { checkOptions, rules } from "@sepal/linalg/options";
import { type EnronRow, NUMBER_COLUMNS } from "../enron/columns.js";
import type { ReadOptions } from "../read/read-options.js";
import { Table } from "../table/table.js";
import { fileError } from "./file-error.js";
import { readTable } from "./read-table.js";
import { statIfAny, writeFileAtomic } from "./write-file.js";

const FILE_NAME = "final_project_dataset.pkl";
const ORIGINAL = {
  url: `https://raw.githubusercontent.com/udacity/ud120-projects/ac433aa38bfcfc02ac06ab3cc53ab5ceaf073356/final_project/${FILE_NAME}`,
  bytes: 37_883,
  sha256: "da4440bbae952d8acfa569cb786289737bb8a0ef27d333bd13275fe8fb4d6ed8",
};
const CREDIT =
  "The Enron table was compiled and labelled by Udacity from public records (udacity/ud120-projects).";
const DOWNLOAD_TIMEOUT = 60_000;
const USE_A_COPY = message`Set ${{ option: "path" }} to a copy, if you have one.`;

export interface EnronOptions {
  /**
   * The pickle, or the same table in any format that `readTable` reads.
   * @default the pickle in the folder named by SEPAL_DATA, else in the user's cache folder
   */
  readonly path?: string;
  /**
   * Whether to fetch the pickle into the cache folder if it is not found.
   * @default false
   */
  readonly download?: boolean;
  /**
   * A mirror to download from. Its file must have the original's checksum.
   * @default Udacity's repository on GitHub
   */
  readonly url?: string;
  /**
   * How to read the file, as for `readTable`.
   * @default {}
   */
  readonly read?: ReadOptions;
}

export interface EnronData {
  /** `name`, the 19 columns of numbers, `email_address` and `poi`, with rows in the file's order. */
  readonly table: Table<EnronRow>;
  /** The file that was read. */
  readonly path: string;
  /** That file's SHA-256, in hexadecimal. */
  readonly sha256: string;
  /** Whether that file is Udacity's pickle, byte for byte. */
  readonly isOriginal: boolean;
  /** A sentence that credits the source. */
  readonly credit: string;
}

/** Finds and reads the Enron table, which Sepal does not distribute. */
export async function loadEnron(options: EnronOptions = {}): Promise<EnronData> {
  checkOptions(
    "loadEnron",
    {
      path: rules.text(),
      download: rules.flag(),
      url: rules.text(),
      read: rules.rule("an object of options for readTable", (value) => typeof value === "object"),
    },
    options,
  );
  const path = options.path ?? (await locate(options));
  const bytes = await readBytes(path);
  const kinds = kindsWith(options.read?.kinds);
  const file = await readTable(new File([bytes], path), { ...options.read, kinds });
  const sha256 = await checksum(bytes);
  const isOriginal = sha256 === ORIGINAL.sha256;
  return { table: inEnronShape(file), path, sha256, isOriginal, credit: CREDIT };
}

/** The table's own kinds, except for the columns that the caller names, in whatever spelling. */
function kindsWith(given: ReadOptions["kinds"] = {}): Record<string, ColumnKind> {
  const usual: Record<string, ColumnKind> = { email_address: "string", poi: "boolean" };
  for (const name of NUMBER_COLUMNS) usual[name] = "number";
  for (const name of Object.keys(Object(given))) delete usual[looseName(name)];
  return { ...usual, ...given };
}

async function readBytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return await readFile(path);
  } catch (error) {
    throw fileError("read", path, error);
  }
}

async function checksum(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return Buffer.from(await crypto.subtle.digest("SHA-256", bytes)).toString("hex");
}

function inEnronShape(file: Table): Table<EnronRow> {
  const has = (name: string): boolean => file.columnNames.some((own) => looseName(own) === name);
  const lacking = [...NUMBER_COLUMNS, "poi"].filter((name) => !has(name));
  // A pickle's keys, and pandas' index in a CSV, arrive as a first column with no name of its own.
  const nameColumn = has("name")
    ? "name"
    : file.columns.find(
        ({ name, kind }) => kind === "string" && looseName(name) !== "email_address",
      )?.name;
  if (nameColumn === undefined || lacking.length > 0) {
    const absent = nameColumn ? lacking : ["name", ...lacking];
    throw new SepalError(
      "missing-column",
      `This is not the Enron table: it lacks ${showList(absent)}. Its columns are ${showList(file.columnNames)}.`,
      { columns: absent },
    );
  }
  const { rowCount } = file;
  const column = (name: string, own = name): Column => ({ ...file.select(own).columns[0], name });
  const missing = new Float64Array(rowCount).fill(Number.NaN);
  const addresses: Column = has("email_address")
    ? column("email_address")
    : { name: "email_address", kind: "string", values: missing, categories: [] };
  const columns = [
    column("name", nameColumn),
    ...NUMBER_COLUMNS.map((name) => column(name)),
    addresses,
    column("poi"),
  ];
  const table = new Table<EnronRow>({ rowCount, columns }, file);
  // Both are typed as never missing, and `xy` refuses a missing value with its row.
  table.xy("name");
  table.xy("poi");
  return table;
}

async function locate({ download, url = ORIGINAL.url }: EnronOptions): Promise<string> {
  const exists = (path: string): Promise<unknown> => statIfAny(path).catch(() => undefined);
  const shared = process.env.SEPAL_DATA && join(process.env.SEPAL_DATA, FILE_NAME);
  if (shared && (await exists(shared))) return shared;

  const { default: foldersOf } = await import("env-paths");
  const cached = join(foldersOf("sepal", { suffix: "" }).cache, FILE_NAME);
  const isCached = await exists(cached);
  if (isCached && (await checksum(await readBytes(cached))) === ORIGINAL.sha256) return cached;
  if (!download) {
    const problem = isCached ? "is damaged in" : `is not in ${shared ? `'${shared}' or ` : ""}`;
    throw new SepalError(
      "io-failed",
      message`The Enron table ${printable(`${problem.trimEnd()} '${cached}'`)}. ${{ option: "download", value: true }} to fetch it. ${USE_A_COPY}`,
    );
  }
  const bytes = await fetchOriginal(url);
  await mkdir(dirname(cached), { recursive: true }).catch((error) => {
    throw fileError("write", cached, error);
  });
  await writeFileAtomic(cached, bytes);
  return cached;
}

async function fetchOriginal(url: string): Promise<Uint8Array> {
  const { bytesOf, drain } = await import("../read/source.js");
  try {
    const { ok, status, body } = await fetch(url, {
      signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT),
    });
    if (!ok || !body) throw new Error(`the server answered ${status}`);
    // One byte too many is enough to fail the checksum, however much the server would send.
    const bytes = await bytesOf({ name: url, chunks: () => drain(body) }, ORIGINAL.bytes + 1);
    if ((await checksum(bytes)) === ORIGINAL.sha256) return bytes;
    throw new Error("the file's checksum is not the original's");
  } catch (error) {
    const { cause } = error as Error;
    const reason = (cause instanceof Error && cause.message) || (error as Error).message;
    throw new SepalError(
      "io-failed",
      message`Cannot download the Enron table from ${printable(`${url}: ${reason}`)}. Nothing was saved. ${USE_A_COPY}`,
      { cause: error },
    );
  }
}
