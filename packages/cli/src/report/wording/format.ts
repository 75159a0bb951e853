import { count } from "../../terminal/output.js";
import type { Interval, Noun } from "../report.js";

/** A table's cell, with perhaps a smaller line under it, or a bar from 0 to 1 beside it. */
export type Cell =
  string | { readonly text: string; readonly note?: string; readonly bar?: number };

/** A table that either the page or the terminal can set. */
export interface View {
  readonly header: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

const LIST = new Intl.ListFormat("en-GB");
const SHOWN_NAMES = 8;
const SHOWN_CHARACTERS = 40;

export function fixed(value: number, digits = 3): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : "∞";
  return value.toLocaleString("en-US", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "negative",
  });
}

export function signed(value: number, digits = 3): string {
  const text = fixed(value, digits);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

export function whole(value: number): string {
  return fixed(value, 0);
}

/** Never rounded to none or all, unless it is. */
export function percent(share: number): string {
  const margin = 100 * Math.min(share, 1 - share);
  const digits = margin > 0 && margin <= 0.5 ? Math.ceil(-Math.log10(margin)) : 0;
  return `${fixed(100 * share, digits)}%`;
}

export function span([low, high]: Interval, format: (value: number) => string): string {
  return `${format(low)} to ${format(high)}`;
}

export function counted(size: number, noun: Noun): string {
  return count(size, ...noun);
}

export function listed(items: readonly string[]): string {
  const rest = items.length - SHOWN_NAMES;
  return LIST.format(rest > 0 ? [...items.slice(0, SHOWN_NAMES), `${whole(rest)} more`] : items);
}

export function clipped(text: string, most = SHOWN_CHARACTERS): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most).join("")}…` : text;
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
