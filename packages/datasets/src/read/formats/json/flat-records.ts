import { type ColumnKind, checkTableSize } from "@sepal/linalg";
import { NumberList } from "../../cells/number-list.js";
import type { RawColumn, RawTable } from "../../cells/read-columns.js";
import { parseJson } from "./parse-json.js";
import {
  ASKS,
  BLOCK_ROWS,
  COLUMN_INTS,
  ENDED,
  GIVES_UP,
  KEY,
  kernel,
  QUESTION,
  type Workspace,
} from "./records.wasm.js";

const MOST_COLUMNS = 2048;
const CACHED_TEXTS = 1 << 16;
const CACHE_BYTES = 1 << 22;
const OPEN_LIST = 0x5b;

interface Gathered {
  readonly name: string;
  readonly values: NumberList;
  readonly texts: string[];
  /** Of the values that the kernel has asked about. */
  readonly kinds: Set<ColumnKind>;
}

/**
 * The columns of a list or lines of records, without making an object of each. Undefined unless the
 * text is sound, no record holds a list or an object, and each key has values of one type.
 */
export function flatRecords(bytes: Uint8Array, hasLines: boolean): RawTable | undefined {
  try {
    return kernel.run((workspace) => gather(workspace, bytes, hasLines));
  } catch {
    // There is no WebAssembly, or a token is malformed. The usual way then reads it or says why not.
    return undefined;
  }
}

function gather(workspace: Workspace, bytes: Uint8Array, hasLines: boolean): RawTable | undefined {
  const { exports } = workspace;
  const counts = workspace.allocateZeros(4 * COLUMN_INTS * MOST_COLUMNS);
  const block = workspace.allocate(8 * BLOCK_ROWS * MOST_COLUMNS);
  exports.startCache(workspace.allocate(CACHE_BYTES), CACHE_BYTES, CACHED_TEXTS);
  const start = workspace.reserve(bytes.length, 1);
  const end = start + bytes.length;
  const { u8, i32, f64 } = workspace;
  u8.set(bytes, start);
  u8.fill(0, end, workspace.top);
  workspace.configure({ hasLines, end, columns: counts, values: block });
  exports.begin(hasLines ? start : start + bytes.indexOf(OPEN_LIST) + 1);

  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const columns: Gathered[] = [];
  const blockOf = (j: number, rows = BLOCK_ROWS): Float64Array =>
    f64.subarray(block / 8 + j * BLOCK_ROWS, block / 8 + j * BLOCK_ROWS + rows);
  let rowCount = 0;
  for (let stop: number | undefined; stop !== ENDED; ) {
    stop = exports.readRecords();
    if (stop === GIVES_UP) return undefined;
    if (stop !== ASKS) {
      const rows = exports.takeRows();
      rowCount += rows;
      checkTableSize(rowCount, columns.length, "The file");
      for (const [j, { values }] of columns.entries()) {
        values.append(blockOf(j, rows));
        blockOf(j).fill(Number.NaN);
      }
      continue;
    }
    const at = QUESTION / 4;
    const cell = cellOf(decoder.decode(u8.subarray(i32[at + 1], i32[at + 2])));
    if (i32[at] !== KEY) {
      exports.answer(storedFor(cell, columns[i32[at]]));
      continue;
    }
    const isNew = columns.every(({ name }) => name !== cell);
    if (!isNew || columns.length === MOST_COLUMNS || !exports.answer(columns.length))
      return undefined;
    checkTableSize(rowCount, columns.length + 1, "The file");
    const values = new NumberList();
    values.append(new Float64Array(rowCount).fill(Number.NaN));
    blockOf(columns.length).fill(Number.NaN);
    columns.push({ name: cell as string, values, texts: [], kinds: new Set() });
  }

  const typed = columns.flatMap(({ name, values, texts, kinds }, j): RawColumn[] => {
    const [keys, numbers] = i32.subarray(counts / 4 + COLUMN_INTS * j);
    const [kind = "number", other] = numbers > 0 ? kinds.add("number") : kinds;
    return other
      ? []
      : [
          {
            name,
            isOptional: keys < rowCount,
            cells: () => ({ kind, values: values.take(), texts }),
          },
        ];
  });
  return typed.length === columns.length ? { columns: typed, rowCount } : undefined;
}

function cellOf(token: string): unknown {
  if (token.startsWith('"')) return JSON.parse(token);
  return (parseJson(`[${token}]`) as unknown[])[0];
}

function storedFor(cell: unknown, { texts, kinds }: Gathered): number {
  if (cell === null) return Number.NaN;
  kinds.add(typeof cell as ColumnKind);
  return typeof cell === "string" ? texts.push(cell) - 1 : Number(cell);
}
