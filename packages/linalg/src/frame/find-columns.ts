import { SepalError } from "../error.js";
import { show, showList } from "../text.js";
import { looseColumnName } from "./cell/category.js";

/**
 * The position of each wanted name among the available ones. An exact match wins; otherwise letter
 * case and surrounding spaces are ignored. A name that is absent or matches twice is refused.
 */
export function findColumns(available: readonly string[], wanted: readonly string[]): number[] {
  const exact = new Map(available.map((name, index) => [name, index]));
  if (wanted.every((name) => exact.has(name))) return wanted.map((name) => exact.get(name) ?? -1);

  const taken = new Set(wanted);
  const loose = new Map<string, number[]>();
  available.forEach((name, index) => {
    if (!taken.has(name))
      loose.set(looseColumnName(name), [...(loose.get(looseColumnName(name)) ?? []), index]);
  });
  const positions = wanted.map((name) => {
    const matches = exact.has(name)
      ? [exact.get(name) ?? -1]
      : (loose.get(looseColumnName(name)) ?? []);
    if (matches.length > 1) {
      const names = showList(matches.map((index) => available[index]));
      throw new SepalError(
        "missing-column",
        `Column ${show(name)} could be any of ${names}. Spell it exactly.`,
        { columns: [name] },
      );
    }
    // A column answers to one name only, so "a" and "A" are never read from the same place.
    if (!exact.has(name)) loose.delete(looseColumnName(name));
    return matches[0] ?? -1;
  });
  const absent = wanted.filter((_, index) => positions[index] < 0);
  if (absent.length > 0) {
    const subject = absent.length === 1 ? "is no column" : "are no columns";
    throw new SepalError(
      "missing-column",
      `There ${subject} ${showList(absent)}. The columns are ${showList(available)}.`,
      { columns: absent },
    );
  }
  return positions;
}
