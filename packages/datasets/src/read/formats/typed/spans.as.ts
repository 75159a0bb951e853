// Values that are strings of bytes. Each layout is first turned into spans: an address and a length.
import { addText, Entry, findText } from "../../cells/text-cache.as";
import { demand } from "./demand.as";
import { bitAt } from "./numbers.as";

/** A view is a length, then a short text itself, or a prefix, a buffer's number and an offset. */
export const VIEW_BYTES = 16;
const LONGEST_INLINE: usize = 12;

function setSpan(span: usize, start: usize, end: usize, offset: usize, length: usize): void {
  demand(offset <= end - start && length <= end - start - offset);
  store<usize>(span, start + offset);
  store<usize>(span, length, 4);
}

/** Parquet's values, each of `width` bytes, or after its length if that is 0. */
export function spansInSequence(
  start: usize,
  end: usize,
  width: usize,
  count: usize,
  spans: usize,
): void {
  const prefix: usize = width === 0 ? 4 : 0;
  for (let i: usize = 0, offset: usize = 0; i < count; i++) {
    const length = width === 0 ? load<usize>(start + offset) : width;
    inline.always(setSpan(spans + 8 * i, start, end, offset + prefix, length));
    offset += prefix + length;
  }
}

/** Arrow's offsets, `step` bytes apart. A buffer is under 4 GB, so the low half of one is all of it. */
export function spansByOffsets(
  start: usize,
  end: usize,
  offsets: usize,
  step: usize,
  count: usize,
  spans: usize,
): void {
  for (let i: usize = 0; i < count; i++) {
    const offset = load<usize>(offsets + step * i);
    const length = load<usize>(offsets + step * (i + 1)) - offset;
    inline.always(setSpan(spans + 8 * i, start, end, offset, length));
  }
}

/** Arrow's views into `buffers`, which are pairs of a start and an end. A missing value's is not read. */
export function spansByViews(
  views: usize,
  validity: usize,
  buffers: usize,
  bufferCount: usize,
  count: usize,
  spans: usize,
): void {
  for (let i: usize = 0; i < count; i++) {
    const view = views + VIEW_BYTES * i;
    const length = validity === 0 || bitAt(validity, i) ? load<usize>(view) : 0;
    if (length <= LONGEST_INLINE) {
      inline.always(setSpan(spans + 8 * i, view, view + VIEW_BYTES, 4, length));
      continue;
    }
    const number = load<usize>(view, 8);
    demand(number < bufferCount);
    const buffer = buffers + 8 * number;
    inline.always(
      setSpan(
        spans + 8 * i,
        load<usize>(buffer),
        load<usize>(buffer, 4),
        load<usize>(view, 12),
        length,
      ),
    );
  }
}

let hasOverflowed = false;

/**
 * Numbers the spans by their bytes, with new ones going on from `known`. The spans of those are moved
 * to the front, and their count is returned.
 */
export function codeSpans(spans: usize, count: usize, known: i32, to: usize): i32 {
  let added = 0;
  if (known === 0) hasOverflowed = false;
  for (let i: usize = 0; i < count; i++) {
    const text = load<usize>(spans + 8 * i);
    const length = load<u32>(spans + 8 * i, 4);
    const entry = inline.always(findText(0, text, length));
    const code = entry ? changetype<Entry>(entry).value : f64(known + added);
    store<f64>(to + 8 * i, code);
    if (entry) continue;
    if (!addText(0, text, length, code)) hasOverflowed = true;
    store<u64>(spans + 8 * added++, load<u64>(spans + 8 * i));
  }
  return added;
}

/** Whether the cache has overflowed, so that equal bytes may have got several codes. */
export function mayRepeat(): bool {
  return hasOverflowed;
}
