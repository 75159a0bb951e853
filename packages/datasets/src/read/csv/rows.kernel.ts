// Reads CSV rows that need no judgement, from UTF-8. It stops at any other, which the tokenizer takes.

import { digitAt, plainNumber } from "../cells/plain-number.as";
import { addText, Entry, findText } from "../cells/text-cache.as";

export { startCache } from "../cells/text-cache.as";

/** A column's mode is one of these, or else the decimal mark of its plain numbers. */
export const SKIPPED = -2;
/** The host sees every cell. */
export const UNDECIDED = -3;
/** The host sees each text that it has not had remembered. */
export const CACHED = -4;
/** A column is its mode, and a bit for each digit that it has had alone, or after a zero. */
export const COLUMN_INTS = 2;
/** A cell for the host is its column, row, line, start, end, and whether its quotes need undoing. */
export const CELL_INTS = 6;

const TAB = 0x09;
const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const LONGEST_CACHED: u32 = 128;

@unmanaged
class Settings {
  delimiter: i32;
  quote: i32;
  width: i32;
  columns: usize;
  /** `stride` float64 for each column. */
  values: usize;
  stride: i32;
  cells: usize;
  /** A row with this name in this column may repeat the header. */
  name: usize;
  nameLength: usize;
  nameColumn: i32;
}

export const SETTINGS = memory.data(offsetof<Settings>(), 16);
const settings = changetype<Settings>(SETTINGS);

/** After `readRows`: where it stopped, that place's line, the last row's line, and the host's cells. */
export const RESULTS = memory.data(16, 4);
/** Of the quoted cell that was last closed. */
let needsUnquoting: bool;
let linesInQuotes: i32;

function isLineEnd(byte: i32): bool {
  return byte === LF || byte === CR;
}

/** The next line end or `wanted`. The text ends with a line end. */
function find(at: usize, wanted: i32): usize {
  while (true) {
    const bytes = v128.load(at);
    const lineEnds = v128.or(
      i8x16.eq(bytes, i8x16.splat(i8(LF))),
      i8x16.eq(bytes, i8x16.splat(i8(CR))),
    );
    const found = i8x16.bitmask(v128.or(lineEnds, i8x16.eq(bytes, i8x16.splat(i8(wanted)))));
    at += usize(ctz(found | (1 << 16)));
    if (found) break;
  }
  return at;
}

/** The quote that closes a cell, or `limit`. */
function closeQuote(at: usize, limit: usize, quote: i32): usize {
  for (; at < limit; at++) {
    at = inline.always(find(at, quote));
    const byte = i32(load<u8>(at));
    const next = i32(load<u8>(at, 1));
    if (byte === quote && next !== quote) return at;
    needsUnquoting = true;
    if (byte !== quote) linesInQuotes++;
    if (byte === quote || (byte === CR && next === LF)) at++;
  }
  return limit;
}

/** Whether a byte cannot be part of any white space. */
function isVisible(at: usize): bool {
  return load<i8>(at) > SPACE;
}

function mayBeName(start: usize, end: usize): bool {
  const length = settings.nameLength;
  for (let at = start; at + length <= end; at++) {
    if (load<u8>(at) === load<u8>(settings.name) && memory.compare(at, settings.name, length) === 0)
      return at + length === end || !isVisible(at + length);
    if (isVisible(at)) break;
  }
  return false;
}

/** The bit of a cell such as 7 or 07, or 0. The host looks out for codes by the first of each. */
function shortBit(start: usize, end: usize): i32 {
  const digit = digitAt(end - 1);
  const isPadded = i32(end - start === 2) & i32(digitAt(start) === 0);
  return ((i32(end - start === 1) | isPadded) & i32(digit <= 9)) << (digit + 10 * isPadded);
}

/** Stores a cell's value, unless it takes the host to tell it. */
function readCell(column: i32, start: usize, end: usize, target: usize): bool {
  const state = settings.columns + 4 * COLUMN_INTS * column;
  const mode = load<i32>(state);
  if (mode > SKIPPED && end > start) {
    // Flags and small counts fill much of many tables.
    const digit = digitAt(start);
    if (end - start === 1 && digit <= 9) {
      store<f64>(target, f64(digit));
      return (load<i32>(state, 4) & (1 << digit)) !== 0;
    }
    const value = inline.always(plainNumber(start, end, mode));
    store<f64>(target, value);
    if (!isNaN(value)) return (inline.always(shortBit(start, end)) & ~load<i32>(state, 4)) === 0;
  }
  if (mode === SKIPPED) return true;
  if (mode === UNDECIDED || u32(end - start) > LONGEST_CACHED) return false;
  const entry = findText(column, start, u32(end - start));
  if (entry) store<f64>(target, changetype<Entry>(entry).value);
  return entry !== 0;
}

/** Splits a row as the tokenizer does, and adds it to the results. False if it is not a regular one. */
function readRow(row: i32, limit: usize): bool {
  const delimiter = settings.delimiter;
  const quote = settings.quote;
  const line = load<i32>(RESULTS, 4);
  let at = load<usize>(RESULTS);
  let cells = load<i32>(RESULTS, 12);
  let column = 0;
  let filled = 0;
  let byte: i32;
  linesInQuotes = 0;
  while (true) {
    byte = load<u8>(at);
    while (byte === SPACE || (byte === TAB && delimiter !== TAB)) byte = load<u8>(++at);
    if (delimiter === SPACE && column > 0 && isLineEnd(byte)) break;
    let start = at;
    let end: usize;
    needsUnquoting = false;
    if (byte === quote) {
      end = closeQuote(++start, limit, quote);
      if (end >= limit) return false;
      at = end + 1;
      byte = load<u8>(at);
      while (byte !== delimiter && (byte === SPACE || byte === TAB)) byte = load<u8>(++at);
      if (byte !== delimiter && !isLineEnd(byte)) return false;
    } else {
      end = at = inline.always(find(at, delimiter));
      byte = load<u8>(at);
    }
    if (!needsUnquoting) while (load<u8>(end - 1) === SPACE && end > start) end--;
    filled += i32(end > start);
    if (column === settings.nameColumn && mayBeName(start, end)) return false;
    if (column < settings.width) {
      const target = settings.values + 8 * (column * settings.stride + row);
      if (needsUnquoting || !inline.always(readCell(column, start, end, target))) {
        const cell = settings.cells + 4 * CELL_INTS * cells++;
        store<i32>(cell, column);
        store<i32>(cell, row, 4);
        store<i32>(cell, line, 8);
        store<usize>(cell, start, 12);
        store<usize>(cell, end, 16);
        store<i32>(cell, i32(needsUnquoting), 20);
      }
    } else if (end > start) return false;
    column++;
    if (byte !== delimiter) break;
    at++;
  }
  if (column < settings.width || filled < 2) return false;
  store<usize>(RESULTS, at + (byte === CR && load<u8>(at, 1) === LF ? 2 : 1));
  store<i32>(RESULTS, line + linesInQuotes + 1, 4);
  store<i32>(RESULTS, line, 8);
  store<i32>(RESULTS, cells, 12);
  return true;
}

/** Reads rows from `at`, which is in `line`, until `limit` or `stopLine`. Returns how many. */
export function readRows(at: usize, limit: usize, line: i32, stopLine: i32, mostRows: i32): i32 {
  store<usize>(RESULTS, at);
  store<i32>(RESULTS, line, 4);
  store<i32>(RESULTS, 0, 12);
  let row = 0;
  while (
    row < mostRows &&
    load<usize>(RESULTS) < limit &&
    load<i32>(RESULTS, 4) < stopLine &&
    readRow(row, limit)
  )
    row++;
  return row;
}

/** Takes the value that the host has found for a cell as that of all like it. True if that took room. */
export function remember(column: i32, start: usize, end: usize, value: f64): bool {
  const state = settings.columns + 4 * COLUMN_INTS * column;
  const mode = load<i32>(state);
  if (mode > SKIPPED && end > start && !isNaN(plainNumber(start, end, mode))) {
    store<i32>(state, load<i32>(state, 4) | shortBit(start, end), 4);
    return false;
  }
  const length = u32(end - start);
  return (
    length <= LONGEST_CACHED &&
    !findText(column, start, length) &&
    addText(column, start, length, value)
  );
}

/** How many UTF-16 units the character that starts with this byte takes, or 0 inside one. */
function unitsAt(at: usize): i32 {
  const byte = load<u8>(at);
  return i32((byte & 0xc0) !== 0x80) + i32(byte >= 0xf0);
}

/** The length of these bytes as a string. */
export function unitsBetween(start: usize, end: usize): i32 {
  let units = 0;
  for (let at = start; at < end; at++) units += unitsAt(at);
  return units;
}

/** The address that is so many UTF-16 units further on. */
export function skipUnits(at: usize, units: i32): usize {
  while (units > 0 || unitsAt(at) === 0) units -= unitsAt(at++);
  return at;
}
