// No output holds an e-mail address, wherever in a table it stood.
import { withholdAddresses } from "@sepal/eval";

export function hasAddress(text: string): boolean {
  return withholdAddresses(text) !== text;
}

/** A copy of plain data, with every address in its text withheld. */
export function withoutAddresses<Data>(data: Data): Data {
  if (typeof data === "string") return withholdAddresses(data) as Data;
  if (Array.isArray(data)) return data.map(withoutAddresses) as Data;
  if (typeof data !== "object" || data === null) return data;
  const entries = Object.entries(data).map(([key, value]) => [key, withoutAddresses(value)]);
  return Object.fromEntries(entries) as Data;
}
