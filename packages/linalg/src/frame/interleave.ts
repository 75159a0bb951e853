/** Rows copied between looks at each column, so that the rows being filled stay in the cache. */
const ROW_BLOCK = 128;

/** Columns of equal length as one array, row after row. */
export function interleave(columns: readonly Float64Array[], rows: number): Float64Array {
  const cols = columns.length;
  const data = new Float64Array(rows * cols);
  for (let start = 0; start < rows; start += ROW_BLOCK) {
    const end = Math.min(rows, start + ROW_BLOCK);
    for (let col = 0; col < cols; col++) {
      const values = columns[col];
      for (let row = start; row < end; row++) data[row * cols + col] = values[row];
    }
  }
  return data;
}
