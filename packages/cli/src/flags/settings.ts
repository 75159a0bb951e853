import { SepalError, show } from "@sepal/linalg";

/** An option of a model, and its value. */
export type Setting = readonly [option: string, value: unknown];

const WORDS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["null", null],
  ["none", null],
]);
const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;

function parseValue(typed: string): unknown {
  const text = typed.trim();
  if (WORDS.has(text.toLowerCase())) return WORDS.get(text.toLowerCase());
  if (NUMBER.test(text)) return Number(text);
  if (!/^[[{"]/.test(text)) return text.includes(",") ? text.split(",").map(parseValue) : text;
  try {
    return JSON.parse(text);
  } catch {
    throw new SepalError("invalid-option", `--set: ${show(text)} is not valid JSON.`);
  }
}

/** Reads `option=value`. scikit-learn's `max_depth` is another spelling of `maxDepth`. */
export function parseSetting(text: string): Setting {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined) {
    throw new SepalError(
      "invalid-option",
      `--set takes OPTION=VALUE, such as maxDepth=5, not ${show(text)}.`,
    );
  }
  const option = name.trim().replace(/(?<=[a-z])[-_]([a-z])/g, (_, letter) => letter.toUpperCase());
  return [option, parseValue(value)];
}
