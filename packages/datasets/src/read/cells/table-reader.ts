import {
  type Column,
  cellOf,
  checkLimit,
  looseColumnName,
  message,
  SepalError,
  show,
  showList,
} from "@sepal/linalg";
import { Table } from "../../table/table.js";
import { unguard } from "../../table/write-csv.js";
import type { ReadOptions } from "../read-options.js";
import { invalidFile } from "../source.js";
import { ColumnReader } from "./column-reader.js";
import type { Context } from "./context.js";
import { byPosition, expectationsOf } from "./expectations.js";
import type { Convention, ValueKind } from "./read-cell.js";

/** What pandas calls a column or an index that has no name. */
const PLACEHOLDER = /^(?:Unnamed: \d+|__index_level_\d+__)$/;

/** For each name, whether the `columns` option lets it through. */
function wantedAmong(names: readonly string[], { columns = [] }: ReadOptions): boolean[] {
  const listed = new Set(columns.map(looseColumnName));
  const isListed = names.map((name) => listed.has(looseColumnName(name)));
  return isListed.includes(true) ? isListed : isListed.fill(true);
}

function refuseDuplicates(
  names: readonly string[],
  isWanted: readonly boolean[],
  headerPlace: string | undefined,
): void {
  const positions = new Map<string, number>();
  for (const [j, name] of names.entries()) {
    const earlier = positions.get(name);
    if (isWanted[j] && earlier !== undefined) {
      const fault = `has the duplicate name ${show(name)}, for columns ${earlier + 1} and ${j + 1}. Rename one.`;
      throw new SepalError(
        "invalid-file",
        headerPlace
          ? message`The header in ${headerPlace} ${fault} If this is not the header, give its line in ${{ option: "header" }}. ${{ option: "header", value: false }} if there is none.`
          : `The file ${fault}`,
        { columns: [name] },
      );
    }
    positions.set(name, j);
  }
}

/** What every format ends in: it names the columns, has their cells read, and makes the table. */
export class TableReader {
  readonly columns: readonly ColumnReader[];
  readonly #context: Context;
  readonly #isUnnamed: readonly boolean[];

  /** An empty name stands for a column that the file does not name. */
  constructor(header: readonly string[], context: Context, headerLine?: number) {
    checkLimit("columns", header.length, "The file");
    const given = header.map((name) => unguard(name.trim()).replace(PLACEHOLDER, ""));
    const taken = new Set(given);
    const inOrder = byPosition(given, context.options);
    const names = given.map((givenName, j) => {
      let name = givenName || inOrder?.[j].name || `column${j + 1}`;
      while (!givenName && taken.has(name)) name += "_";
      return name;
    });
    const isWanted = wantedAmong(names, context.options);
    refuseDuplicates(names, isWanted, headerLine ? `${context.place} ${headerLine}` : undefined);
    const expected = expectationsOf(names, context.options);
    this.#context = context;
    this.columns = names.map((name, j) => new ColumnReader(name, expected[j], context));
    for (const [j, column] of this.columns.entries()) column.isIgnored = !isWanted[j];
    this.#isUnnamed = given.map((name, j) => name === "" && !expected[j].kind && !inOrder);
  }

  finish(rowCount: number, hasHeader = true): Table {
    const { warnings } = this.#context;
    const proven: Record<ValueKind, Set<Convention>> = {
      number: new Set(),
      date: new Set(),
      boolean: new Set(),
    };
    for (const { evidence } of this.columns) {
      if (evidence) proven[evidence.kind].add(evidence.convention);
    }
    const isUnused = this.columns.map(({ isBlank }, j) => isBlank && this.#isUnnamed[j]);
    const lastUsed = isUnused.lastIndexOf(false);
    const columns: Column[] = [];
    const unnamed: string[] = [];
    for (const [j, reader] of this.columns.entries()) {
      // Without a header, columns are known by position, so an empty one in the middle stays.
      if (reader.isIgnored || (isUnused[j] && (hasHeader || j > lastUsed))) continue;
      const column = reader.finish(proven);
      const mayBeIndex = hasHeader && this.#isUnnamed[j] && columns.length === 0 && j < lastUsed;
      if (mayBeIndex && isRowNumbers(column)) {
        warnings.push(`Column ${j + 1} has no name and holds row numbers, so it is left out.`);
        continue;
      }
      if (hasHeader && this.#isUnnamed[j] && columns.length > 0) unnamed.push(column.name);
      columns.push(column);
    }
    if (columns.length === 0) {
      throw invalidFile("The file has no column of numbers, text, booleans or dates.");
    }
    if (unnamed.length > 0) {
      warnings.push(
        `Some cells lie under no name in the header. They are in ${showList(unnamed)}.`,
      );
    }
    const last = cellOf(columns[0], columns[0].values.at(-1) ?? Number.NaN);
    if (/^(?:grand )?totals?:?$/i.test(String(last))) {
      warnings.push(
        `The last row is named ${show(last)}. It is kept, but may be a sum of the others.`,
      );
    }
    return new Table({ rowCount, columns }, { warnings, hasHeader });
  }
}

/** As pandas and R write them: counting up from 0 or from 1. */
function isRowNumbers({ kind, values }: Column): boolean {
  const [first] = values;
  return (
    kind === "number" &&
    (first === 0 || first === 1) &&
    values.every((value, i) => value === first + i)
  );
}
