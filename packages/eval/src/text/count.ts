/** A number with its noun: "1 row", "1,200 rows". */
export function count(size: number, noun: string, plural = `${noun}s`): string {
  return `${size.toLocaleString("en-US")} ${size === 1 ? noun : plural}`;
}
