// A declaration as it reads for a model whose columns lack some traits.
import { OPTIONAL_FIELDS } from "../../packages/models/src/compile/traits.js";

/** Only these spellings count, so code that asks in another way is longer, and never wrong. */
const QUESTION = new RegExp(
  String.raw`\bcolumn\.kind === "(boolean|date|string)"|(?<![\w.])(?:column\.|(?:column\.)?notation\??\.)(${OPTIONAL_FIELDS.join("|")})\b`,
  "g",
);

/** Bit `i` of a variant's index says whether it is for columns that may have trait `i`. */
export function variantsOf(source: string): { traits: string[]; variants: string[] } {
  const asked = Array.from(source.matchAll(QUESTION), ([, kind, field]) => kind ?? field);
  const traits = [...new Set(asked)];
  const variants = Array.from({ length: 2 ** traits.length }, (_, index) =>
    source.replace(QUESTION, (question, kind, field) =>
      (index >> traits.indexOf(kind ?? field)) & 1 ? question : "(void 0)",
    ),
  );
  return { traits, variants };
}
