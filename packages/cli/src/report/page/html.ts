import { printable } from "@sepal/linalg";

/** Markup that is safe to put in a page. Only `html` and `trusted` make it. */
class Html {
  readonly #markup: string;

  constructor(markup: string) {
    this.#markup = markup;
  }

  toString(): string {
    return this.#markup;
  }
}

export type { Html };

/** What a template can hold. `null` and `false` leave nothing, so that a part can be conditional. */
export type Content = Html | string | number | null | false | readonly Content[];

function toMarkup(content: Content): string {
  if (content === null || content === false) return "";
  if (content instanceof Html) return content.toString();
  if (typeof content === "object") return content.map(toMarkup).join("");
  return printable(String(content)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** A template in which every value is text, unless it came from another such template. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Html {
  return new Html(parts.reduce((done, part, at) => done + toMarkup(values[at - 1]) + part));
}

/** For the style sheet and the script, and for what a DOM has serialised. Never for a user's text. */
export function trusted(markup: string): Html {
  return new Html(markup);
}
