// No output holds an e-mail address, wherever in a table it stood.

const PART = String.raw`[^\s@<>()[\],;:"'=/\\]`;
/** It starts only at the start of a word, so a long word is scanned once. Messages cut with "…". */
const ADDRESS = new RegExp(String.raw`(?<!${PART})${PART}+@(?=${PART}*[.…])${PART}*(?<!\.)`, "gu");

export function hasAddress(text: string): boolean {
  return text.includes("@") && text.search(ADDRESS) >= 0;
}

/** A copy of plain data, with every address in its text withheld. */
export function withoutAddresses<Data>(data: Data): Data {
  if (typeof data === "string") return data.replace(ADDRESS, "[address]") as Data;
  if (Array.isArray(data)) return data.map(withoutAddresses) as Data;
  if (typeof data !== "object" || data === null) return data;
  const entries = Object.entries(data).map(([key, value]) => [key, withoutAddresses(value)]);
  return Object.fromEntries(entries) as Data;
}
