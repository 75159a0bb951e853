// Reads JSON records that hold no lists or objects. It asks the host about each key or value that is
// not a plain number and has not come before, and gives up at anything else.
import { digitAt, plainNumber } from "../../cells/plain-number.as";
import { addText, Entry, findText } from "../../cells/text-cache.as";

export { startCache } from "../../cells/text-cache.as";

/** Why `readRecords` has stopped. */
export const ENDED = 0;
export const BLOCK_IS_FULL = 1;
export const ASKS = 2;
export const GIVES_UP = 3;
/** The column of a token that is a key. */
export const KEY = -1;
export const BLOCK_ROWS = 513;
/** A column is how many records have its key, and how many a plain number there. */
export const COLUMN_INTS = 2;

const TAB = 0x09;
const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const COLON = 0x3a;
const OPEN_LIST = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_LIST = 0x5d;
const OPEN_RECORD = 0x7b;
const CLOSE_RECORD = 0x7d;
/** The host keeps a whole number of more digits as text. */
const LARGEST_PLAIN = 1e15;

@unmanaged
class Settings {
  /** Whether each record has a line, as against all being in a list. */
  hasLines: bool;
  /** The text is followed by zeros. */
  end: usize;
  columns: usize;
  /** `BLOCK_ROWS` float64 for each column. */
  values: usize;
}

export const SETTINGS = memory.data(offsetof<Settings>(), 16);
const settings = changetype<Settings>(SETTINGS);

/** The token that is asked about: its column, start and end. */
export const QUESTION = memory.data(12, 4);
let answeredAt: usize;
let answered: f64;
/** Where to go on from: the next key, or the next record if `isInRecord` is false. */
let position: usize;
let isInRecord: bool;
let row: i32;

function skipSpace(at: usize, withLineEnds: bool): usize {
  for (let byte = i32(load<u8>(at)); byte <= SPACE; byte = load<u8>(++at)) {
    if (byte !== SPACE && byte !== TAB && !(withLineEnds && (byte === LF || byte === CR))) break;
  }
  return at;
}

/** The next of two bytes, or of those up to `lowest`. */
function find(at: usize, first: i32, second: i32, lowest: i32): usize {
  for (let found = 0; found === 0; at += usize(ctz(found | (1 << 16)))) {
    const bytes = v128.load(at);
    const either = v128.or(
      i8x16.eq(bytes, i8x16.splat(i8(first))),
      i8x16.eq(bytes, i8x16.splat(i8(second))),
    );
    found = i8x16.bitmask(v128.or(either, i8x16.le_u(bytes, i8x16.splat(i8(lowest)))));
  }
  return at;
}

/** Where the token at `start` ends, or 0 if it is a list, an object or a text that is never closed. */
function tokenEnd(start: usize): usize {
  const first = load<u8>(start);
  if (first === OPEN_LIST || first === OPEN_RECORD) return 0;
  if (first !== QUOTE) return inline.always(find(start, COMMA, CLOSE_RECORD, SPACE));
  let at = start - 1;
  do at = inline.always(find(at + 2, QUOTE, BACKSLASH, 0));
  while (load<u8>(at) === BACKSLASH);
  return load<u8>(at) === QUOTE ? at + 1 : 0;
}

/** JSON has no plus in front, no padding, and a digit on each side of the point. */
function numberIn(start: usize, end: usize): f64 {
  const first = start + usize(load<u8>(start) === MINUS);
  if (digitAt(first) > 9 || (digitAt(first) === 0 && digitAt(first + 1) <= 9)) return NaN;
  const point = inline.always(find(first, POINT, COMMA, SPACE));
  if (point < end && digitAt(point + 1) > 9) return NaN;
  const value = inline.always(plainNumber(start, end, POINT));
  return abs(value) < LARGEST_PLAIN ? value : NaN;
}

/** A token's entry in the cache. If it has none, it becomes the question. */
function entryOf(column: i32, start: usize, end: usize): usize {
  store<i32>(QUESTION, column);
  store<usize>(QUESTION, start, 4);
  store<usize>(QUESTION, end, 8);
  return findText(column, start, u32(end - start));
}

/** Reads the member at `position`, and moves past the comma or brace after it. Returns -1, or why not. */
function readMember(): i32 {
  const withLineEnds = !settings.hasLines;
  const key = inline.always(skipSpace(position, withLineEnds));
  const keyEnd = load<u8>(key) === QUOTE ? inline.always(tokenEnd(key)) : 0;
  const colon = inline.always(skipSpace(keyEnd, withLineEnds));
  if (keyEnd === 0 || load<u8>(colon) !== COLON) return GIVES_UP;
  const start = inline.always(skipSpace(colon + 1, withLineEnds));
  const end = inline.always(tokenEnd(start));
  const next = inline.always(skipSpace(end, withLineEnds));
  if (end <= start || (load<u8>(next) !== COMMA && load<u8>(next) !== CLOSE_RECORD))
    return GIVES_UP;

  const keyEntry = entryOf(KEY, key, keyEnd);
  if (keyEntry === 0) return ASKS;
  const column = i32(changetype<Entry>(keyEntry).value);
  const counts = settings.columns + 4 * COLUMN_INTS * column;
  let value = inline.always(numberIn(start, end));
  if (!isNaN(value)) store<i32>(counts, load<i32>(counts, 4) + 1, 4);
  else if (start === answeredAt) value = answered;
  else {
    const entry = entryOf(column, start, end);
    if (entry === 0) return ASKS;
    value = changetype<Entry>(entry).value;
  }
  store<i32>(counts, load<i32>(counts) + 1);
  store<f64>(settings.values + 8 * (column * BLOCK_ROWS + row), value);
  isInRecord = load<u8>(next) === COMMA;
  position = next + 1;
  return -1;
}

/** Moves past what follows a record. Returns -1 if another should come. */
function closeRecord(): i32 {
  const hasLines = settings.hasLines;
  let at = skipSpace(position, !hasLines);
  const isClosed = hasLines || load<u8>(at) === CLOSE_LIST;
  if (isClosed && skipSpace(at + usize(!hasLines), true) === settings.end) return ENDED;
  if (hasLines && load<u8>(at) === CR) at++;
  position = at + 1;
  return load<u8>(at) === (hasLines ? LF : COMMA) ? -1 : GIVES_UP;
}

/** `at` is the start of the first line, or just inside the list. */
export function begin(at: usize): void {
  position = at;
  isInRecord = false;
  answeredAt = 0;
  row = 0;
}

export function readRecords(): i32 {
  while (row < BLOCK_ROWS) {
    if (!isInRecord) {
      position = skipSpace(position, !settings.hasLines);
      if (load<u8>(position++) !== OPEN_RECORD) return GIVES_UP;
      isInRecord = true;
    }
    let stop = readMember();
    if (stop < 0 && !isInRecord) {
      row++;
      stop = closeRecord();
    }
    if (stop >= 0) return stop;
  }
  return BLOCK_IS_FULL;
}

/** Gives the value of the token that was asked about. False if it cannot be kept for later ones. */
export function answer(value: f64): bool {
  answeredAt = load<usize>(QUESTION, 4);
  answered = value;
  return addText(
    load<u32>(QUESTION),
    answeredAt,
    u32(load<usize>(QUESTION, 8) - answeredAt),
    value,
  );
}

/** How many rows the block has. It is empty afterwards. */
export function takeRows(): i32 {
  const count = row;
  row = 0;
  return count;
}
