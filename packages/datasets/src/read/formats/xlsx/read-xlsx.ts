import {
  looseName,
  type Message,
  message,
  printable,
  SepalError,
  show,
  showList,
} from "@sepal/linalg";
import type { Table } from "../../../table/table.js";
import { readRows } from "../../grid/read-grid.js";
import type { ReadOptions } from "../../read-options.js";
import { bytesOf, decoding, invalidFile, type Source } from "../../source.js";
import { cellsOf, type SheetCells } from "./sheet-cells.js";
import { openWorkbook, type Sheet, type Workbook } from "./workbook.js";

const COVER_SHARE = 0.1;

/** The library for this, read-excel-file, misreads dates and starts a worker that a page may forbid. */
export async function readXlsx(source: Source, options: ReadOptions): Promise<Table> {
  const bytes = await bytesOf(source);
  const warnings: (Message | string)[] = [];
  const { rows, uncalculated } = await decoding("an xlsx workbook", () => {
    const workbook = openWorkbook(bytes);
    if (options.sheet === undefined) return firstTable(workbook, warnings);
    return cellsOf(sheetCalled(options.sheet, workbook.sheets), workbook);
  });
  if (uncalculated) {
    warnings.push(
      `Formulas that were saved without their values, as in cell ${printable(uncalculated)}, are read as missing. Open the workbook in a spreadsheet and save it again.`,
    );
  }
  return readRows(rows, { options, place: "row", warnings });
}

function namesOf(sheets: readonly Sheet[]): string {
  return showList(sheets.map(({ name }) => name));
}

function sheetCalled(wanted: string | number, sheets: readonly Sheet[]): Sheet {
  const named = sheets.find(
    ({ name }) => typeof wanted === "string" && looseName(name) === looseName(wanted),
  );
  const sheet = named ?? sheets[Number(wanted) - 1];
  if (sheet) return sheet;
  throw new SepalError(
    "invalid-option",
    message`There is no sheet ${show(wanted)}. Set ${{ option: "sheet" }} to one of ${namesOf(sheets)}.`,
    { option: "sheet", value: wanted },
  );
}

/** Passes over hidden sheets, and a cover: one with a single column, or far fewer cells than another. */
function firstTable(workbook: Workbook, warnings: (Message | string)[]): SheetCells {
  const hidden = workbook.sheets.filter(({ isHidden }) => isHidden);
  const visible = workbook.sheets.filter(({ isHidden }) => !isHidden);
  const used = visible
    .map((sheet) => ({ name: sheet.name, ...cellsOf(sheet, workbook) }))
    .filter(({ width }) => width > 0);
  if (used.length === 0) {
    throw invalidFile(
      hidden.length > 0
        ? message`No visible sheet has any cells. Set ${{ option: "sheet" }} to a hidden one: ${namesOf(hidden)}.`
        : "The file is empty: no sheet has any cells.",
    );
  }
  const sizes = used.map(({ rows, width }) => (rows.length - 1) * (width - 1));
  const largest = Math.max(...sizes);
  const chosen = used[sizes.findIndex((size) => size >= COVER_SHARE * largest)];
  if (used.length > 1) {
    warnings.push(
      message`Only sheet ${show(chosen.name)} is read. Set ${{ option: "sheet" }} to another of ${namesOf(visible)}.`,
    );
  }
  return chosen;
}
