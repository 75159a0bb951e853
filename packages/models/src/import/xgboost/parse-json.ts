import { damaged } from "../source-model.js";

/** XGBoost writes NaN and infinities bare, which JSON forbids. Strings match so as to be passed over. */
const STRING_OR_NON_FINITE = /"(?:[^"\\]|\\.)*"?|NaN|Infinity/g;
const AS_JSON = new Map([
  ["NaN", "null"],
  ["Infinity", "1e999"],
]);

/** NaN becomes null. `subject` is what a message calls the text. */
export function parseJson(text: string, subject: string): unknown {
  try {
    const isStrict = !text.includes("NaN") && !text.includes("Infinity");
    return JSON.parse(
      isStrict ? text : text.replace(STRING_OR_NON_FINITE, (token) => AS_JSON.get(token) ?? token),
    );
  } catch (cause) {
    throw damaged(`${subject} is not valid JSON`, cause);
  }
}
