const QUOTED = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/.source;

/** A comment, a quoted text, a mark, a run of spaces or a word. A quote within a word is a letter. */
const TOKEN = new RegExp(`%.*|${QUOTED}|[,{}\\t]|[^\\S\\t]+|[^\\s,{}%]+`, "gs");
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** The pieces of a line up to its comment. Joined, they are that text again. */
export function tokensOf(line: string): string[] {
  const tokens: string[] = line.match(TOKEN) ?? [];
  if (tokens.at(-1)?.[0] === "%") tokens.pop();
  while (tokens.at(-1)?.trim() === "") tokens.pop();
  return tokens;
}

/** The values as Weka finds them: any run of commas and spaces is one separator. */
export function wordsOf(tokens: readonly string[]): string[] {
  return tokens.filter((token) => token !== "," && token.trim() !== "");
}

/**
 * The values as other programs write them: between commas, or else between tabs. One may be empty,
 * or have spaces and no quotes.
 */
export function fieldsOf(tokens: readonly string[]): string[] {
  const separator = tokens.includes(",") ? "," : "\t";
  const fields = [""];
  for (const token of tokens) {
    if (token === separator) fields.push("");
    else fields[fields.length - 1] += token;
  }
  return fields.map((field) => field.trim());
}

/** What lies between the brace that opens the tokens and the one that closes it. */
export function inBraces(tokens: readonly string[]): string[] | undefined {
  return tokens[0] === "{" && tokens.at(-1) === "}" ? tokens.slice(1, -1) : undefined;
}

export function unquote(value: string): string {
  const [quote] = value;
  if ((quote !== "'" && quote !== '"') || value.length < 2 || !value.endsWith(quote)) return value;
  return value.slice(1, -1).replace(/\\(.)/g, (_, escaped) => ESCAPES[escaped] ?? escaped);
}
