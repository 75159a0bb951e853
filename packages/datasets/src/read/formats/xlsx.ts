import {
  checkLimit,
  checkTableSize,
  looseName,
  message,
  SepalError,
  show,
  showList,
} from "@sepal/linalg";
import { unzipSync } from "fflate";
import readWorkbook, { type Sheet } from "read-excel-file/universal";
import type { Table } from "../../table/table.js";
import type { RawCell } from "../cells/read-cell.js";
import { readRows } from "../grid/read-grid.js";
import type { ReadOptions } from "../read-options.js";
import { bytesOf, decoding, invalidFile, type Source } from "../source.js";

const COVER_SHARE = 0.1;

/** The address of a cell that holds something. */
const FILLED_CELL = /<(?:\w+:)?c\s[^<>]*?\br="([A-Z]+)(\d+)"[^<>/]*>/g;

export async function readXlsx(source: Source, options: ReadOptions): Promise<Table> {
  const bytes = await bytesOf(source);
  const sheets = await decoding("an xlsx workbook", () => {
    checkWorkbook(bytes);
    return readWorkbook(bytes.buffer);
  });
  const { sheet: wanted } = options;
  const used = sheets.filter(({ data }) => data.length > 0);
  const named = sheets.find(({ sheet }) => looseName(sheet) === looseName(String(wanted)));
  const byPosition = sheets[Number(wanted) - 1];
  const chosen =
    typeof wanted === "number" ? byPosition : wanted ? (named ?? byPosition) : firstTable(used);
  const names = showList(sheets.map(({ sheet }) => sheet));
  if (!chosen && !wanted) throw invalidFile("The file is empty: no sheet has any cells.");
  if (!chosen) {
    throw new SepalError(
      "invalid-option",
      message`There is no sheet ${show(wanted)}. Set ${{ option: "sheet" }} to one of ${names}.`,
      { option: "sheet", value: wanted },
    );
  }
  const warnings =
    wanted === undefined && used.length > 1
      ? [
          message`Only sheet ${show(chosen.sheet)} is read. Set ${{ option: "sheet" }} to another of ${names}.`,
        ]
      : [];
  const rows = chosen.data as unknown as RawCell[][];
  for (const row of rows) row.forEach(mendTime);
  return readRows(rows, { options, place: "row", warnings });
}

/** Passes over a cover sheet: one with a single column, or far fewer cells than another. */
function firstTable(sheets: readonly Sheet[]): Sheet | undefined {
  const sizeOf = ({ data }: Sheet): number => (data.length - 1) * (data[0].length - 1);
  const largest = Math.max(...sheets.map(sizeOf));
  return sheets.find((sheet) => sizeOf(sheet) >= COVER_SHARE * largest);
}

/** A sheet stores days as fractions and the library rounds down, so 10:30 can be 10:29:59.999. */
function mendTime(cell: RawCell): void {
  if (cell instanceof Date && cell.getUTCMilliseconds() === 999) cell.setTime(cell.getTime() + 1);
}

/** The library unpacks every part and pads each sheet to its farthest cell, whatever their size. */
function checkWorkbook(bytes: Uint8Array): void {
  let unpacked = 0;
  let isWorkbook = false;
  unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      unpacked += originalSize;
      isWorkbook ||= name === "xl/workbook.xml";
      return false;
    },
  });
  checkLimit("unpackedBytes", unpacked, "The file");
  if (!isWorkbook) {
    throw new SepalError(
      "unsupported",
      "The file is a zip archive, but not an xlsx workbook. Unpack it, or save it as CSV or xlsx.",
    );
  }
  const sheets = unzipSync(bytes, { filter: ({ name }) => name.startsWith("xl/worksheets/") });
  for (const xml of Object.values(sheets)) {
    let rows = 0;
    let last = "";
    for (const [, letters, row] of new TextDecoder().decode(xml).matchAll(FILLED_CELL)) {
      rows = Math.max(rows, Number(row));
      if (letters.length > last.length || (letters.length === last.length && letters > last))
        last = letters;
    }
    const columns = [...last].reduce(
      (sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9,
      0,
    );
    checkTableSize(rows, columns, `A sheet that reaches cell ${last.slice(0, 8)}${rows}`);
  }
}
