import { checkTableSize } from "@sepal/linalg";
import type { RawCell } from "../../cells/read-cell.js";
import { shownValue } from "./number-format.js";
import type { Sheet, Workbook } from "./workbook.js";
import { type Attributes, isTrue, RichText, walkXml } from "./xml.js";

const BEFORE_A = 0x40;
const LETTERS = 26;

export interface SheetCells {
  /** From the top of the sheet. Those that are not empty have one length. */
  readonly rows: readonly (readonly RawCell[])[];
  readonly width: number;
  /** The first formula that was saved without its value. */
  readonly uncalculated?: string;
}

export function cellsOf(sheet: Sheet, workbook: Workbook): SheetCells {
  const rows: RawCell[][] = [];
  const rich = new RichText();
  let [row, column, width] = [-1, -1, 0];
  let attributes: Attributes = {};
  let stored = "";
  let isFormula = false;
  let uncalculated: string | undefined;

  const endCell = (): void => {
    const { r: address = `${column + 1} of row ${row + 1}`, t: type = "n" } = attributes;
    if (isFormula && stored === "" && type === "n") uncalculated ??= address;
    const value =
      type === "inlineStr" ? rich.take() || stored : decode(stored, attributes, workbook);
    if (value === null || value === "") return;
    if (row >= rows.length || column >= width) {
      width = Math.max(width, column + 1);
      checkTableSize(Math.max(rows.length, row + 1), width, `A sheet that reaches cell ${address}`);
    }
    rows[row] ??= [];
    rows[row][column] = value;
  };

  walkXml(sheet.xml(), {
    open(name, attributesOf) {
      if (name === "c") {
        attributes = attributesOf();
        // A writer may leave out the address of a cell or a row that follows the one before.
        column = attributes.r ? positionOf(attributes.r)[1] : column + 1;
        stored = "";
        isFormula = false;
      } else if (name === "row") {
        row = positionOf(`A${attributesOf().r ?? row + 2}`)[0];
        column = -1;
      } else if (name === "f") isFormula = true;
      else if (name === "mergeCell") fillDown(rows, attributesOf().ref ?? "");
    },
    close(name, text) {
      if (name === "v") stored = text;
      else if (name === "c") endCell();
      else rich.close(name, text);
    },
  });
  const padded = (cells: RawCell[]): RawCell[] => Array.from({ length: width }, (_, j) => cells[j]);
  return { rows: Array.from(rows, (cells) => (cells ? padded(cells) : [])), width, uncalculated };
}

/** The row and the column of an address such as B7, from 0. */
function positionOf(address: string): [row: number, column: number] {
  let column = 0;
  let at = 0;
  for (; address[at] >= "A" && address[at] <= "Z"; at++) {
    column = column * LETTERS + address.charCodeAt(at) - BEFORE_A;
  }
  const row = Number(address.slice(at));
  if (at === 0 || at > 3 || !(Number.isInteger(row) && row > 0 && row < 1e9)) {
    throw new Error(`a cell has the address ${address}`);
  }
  return [row - 1, column - 1];
}

function decode(
  stored: string,
  { t: type = "n", s: style }: Attributes,
  workbook: Workbook,
): RawCell {
  if (stored === "" || type === "e") return null;
  if (type === "b") return isTrue(stored);
  if (type === "d") return isoValue(stored);
  if (type === "s") {
    const text = workbook.texts[Number(stored)];
    if (text === undefined) throw new Error("a cell refers to a text that is not there");
    return text;
  }
  const number = Number(stored);
  if (type !== "n" || Number.isNaN(number)) return stored;
  return shownValue(number, workbook.shown[Number(style ?? 0)] ?? "number", workbook.isFrom1904);
}

/** A time with no offset is UTC, where `Date` would take it as local. */
function isoValue(text: string): RawCell {
  const isClock = /^\d\d:/.test(text);
  const time = Date.parse(`${isClock ? "1970-01-01T" : ""}${text}`.replace(/T[\d:.]+$/, "$&Z"));
  return Number.isNaN(time) ? text : isClock ? time : new Date(time);
}

/** Cells merged down a column give each row their value. Those merged across are a title's. */
function fillDown(rows: RawCell[][], range: string): void {
  const [first, last = first] = range.split(":");
  const [[top, left], [bottom, right]] = [first, last].map(positionOf);
  const value = rows[top]?.[left];
  if (left !== right || value === undefined) return;
  for (let i = top + 1; i <= bottom && rows[i] && rows[i][left] === undefined; i++) {
    rows[i][left] = value;
  }
}
