const TRUTH = /^(?:(1(?:\.0+)?|t|true|y|yes)|0(?:\.0+)?|f|false|n|no)$/i;

/** 1 or 0 for a truth value in any common spelling, and otherwise undefined. */
export function truthOf(text: string): number | undefined {
  const match = TRUTH.exec(text);
  return match ? Number(match[1] !== undefined) : undefined;
}
