// A report is written once, as blocks. The page and the terminal each set them in their own way.
import type { Html } from "./page/html.js";

/** A table's cell, with perhaps a smaller line under it, or a bar beside it. */
export type Cell = string | RichCell;

export interface RichCell {
  readonly text: string;
  readonly note?: string;
  /** From 0 to 1. */
  readonly bar?: number;
  /** From -1 to 1: a bar to the left or right of a line. */
  readonly lean?: number;
}

/** The first cell of each row is its heading, and the others are figures. */
export interface View {
  readonly header: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

type Text = "lead" | "caution" | "aside" | "heading";

export type Part =
  | { readonly kind: Text; readonly text: string }
  | { readonly kind: "list"; readonly items: readonly string[] }
  | { readonly kind: "table"; readonly view: View; readonly style?: string }
  | {
      readonly kind: "figure";
      readonly title: string;
      readonly caption: string;
      readonly body: Block;
    }
  | { readonly kind: "fold"; readonly title: string; readonly body: Block }
  | { readonly kind: "pair"; readonly body: readonly Block[] }
  | { readonly kind: "drawn"; draw(): Html; readonly body: Block };

/** A string is a paragraph. `null` and `false` leave nothing, so that a part can be conditional. */
export type Block = Part | string | null | false | readonly Block[];

export interface Section {
  readonly id: string;
  readonly title: string;
  readonly body: Block;
}

/** The paragraphs and parts of a block, in order. */
export function partsOf(block: Block): (Part | string)[] {
  if (!block) return [];
  return typeof block === "string" || "kind" in block ? [block] : block.flatMap(partsOf);
}

export function lead(text: string): Block {
  return { kind: "lead", text };
}

export function caution(text: string): Block {
  return { kind: "caution", text };
}

export function aside(text: string): Block {
  return { kind: "aside", text };
}

export function heading(text: string): Block {
  return { kind: "heading", text };
}

export function list(items: readonly string[]): Block {
  return items.length > 0 && { kind: "list", items };
}

export function table(view: View, style?: "answer" | "words" | "grid"): Block {
  return view.rows.length > 0 && { kind: "table", view, style };
}

export function figure(title: string, caption: string, ...body: Block[]): Block {
  return { kind: "figure", title, caption, body };
}

/** Detail that the page keeps shut until it is asked for. */
export function fold(title: string, ...body: Block[]): Block {
  return partsOf(body).length > 0 && { kind: "fold", title, body };
}

/** Side by side where there is room. */
export function pair(...body: Block[]): Block {
  return { kind: "pair", body: body.filter(Boolean) };
}

/** What only a page can show. A terminal has `instead`. */
export function drawn(draw: () => Html, instead: Block = null): Block {
  return { kind: "drawn", draw, body: instead };
}
