// Figures and tables as Markdown.

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function figure(value: number, digits = 3): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: digits });
}

export function time(seconds: number | undefined): string {
  if (seconds === undefined) return "";
  if (seconds >= 1) return `${figure(seconds)} s`;
  return seconds >= 1e-3 ? `${figure(seconds * 1e3)} ms` : `${figure(seconds * 1e6)} µs`;
}

export function size(bytes: number | null | undefined): string {
  if (typeof bytes !== "number") return "";
  return bytes >= 1e6 ? `${figure(bytes / 1e6)} MB` : `${figure(bytes / 1e3)} KB`;
}

export function line(...cells: string[]): string {
  return `| ${cells.join(" | ")} |`;
}

export function header(...titles: string[]): string {
  return `\n${line(...titles)}\n${line(...titles.map(() => "---"))}`;
}

/** A table under a heading, without the columns that no row fills. With no rows it is empty. */
export function table(
  heading: string,
  titles: readonly string[],
  rows: readonly Readonly<Record<string, string>>[],
): string {
  if (rows.length === 0) return "";
  const filled = titles.filter((title) => rows.some((row) => row[title]));
  const lines = rows.map((row) => line(...filled.map((title) => row[title] ?? "")));
  return [`\n## ${heading}`, header(...filled), ...lines, ""].join("\n");
}
