// Messages that name options as data, so that a command can put its flags in their place.
import { show } from "./text.js";

/** An option that a message speaks of. With a value, it is advice to set the option so. */
export interface OptionMention {
  readonly option: string;
  readonly value?: string | number | boolean;
  /** For an option that has a value for each column. */
  readonly column?: string;
}

export type Message = readonly (string | OptionMention)[];

type Piece = string | number | OptionMention | Message;

/** A template tag: message`Too wide. ${{ option: "delimiter", value: ";" }} to split it.` */
export function message(texts: TemplateStringsArray, ...pieces: Piece[]): Message {
  return texts.flatMap((text, index) => {
    const piece = pieces[index] ?? [];
    return [text, typeof piece === "number" ? String(piece) : piece].flat();
  });
}

/** A mention as a programmer reads it. Advice opens a sentence. */
function inCode({ option, value, column }: OptionMention): string {
  if (value === undefined) return `the \`${option}\` option`;
  const scope = column === undefined ? "" : ` for ${show(column)}`;
  return `Set the \`${option}\` option to ${show(value)}${scope}`;
}

export function formatMessage(
  text: Message | string,
  spell: (mention: OptionMention) => string = inCode,
): string {
  return [text]
    .flat()
    .map((part) => (typeof part === "string" ? part : spell(part)))
    .join("");
}
