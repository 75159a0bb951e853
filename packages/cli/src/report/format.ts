import { count } from "../terminal/output.js";
import type { Interval } from "./figures.js";
import type { Noun } from "./report.js";

const LIST = new Intl.ListFormat("en-GB");
const SMALL = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });
const LARGE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
const YEARS = { from: 1700, to: 2100 };
const LEAST_PERCENT = 0.000001;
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
  if (margin > 0 && margin < LEAST_PERCENT)
    return share < 0.5 ? `under ${LEAST_PERCENT}%` : `over ${100 - LEAST_PERCENT}%`;
  const digits = margin > 0 && margin <= 0.5 ? Math.ceil(-Math.log10(margin)) : 0;
  return `${fixed(100 * share, digits)}%`;
}

/** A model's chance for a row. It is never sure enough for more digits. */
export function chance(share: number): string {
  if (share < 0.005) return "under 1%";
  return share >= 0.995 ? "over 99%" : `${Math.round(100 * share)}%`;
}

export function span([low, high]: Interval, format: (value: number) => string): string {
  return `${format(low)} to ${format(high)}`;
}

export function counted(size: number, noun: Noun): string {
  return count(size, ...noun);
}

/** The first `most` of `total` items. */
export function listed(items: readonly string[], most = SHOWN_NAMES, total = items.length): string {
  const shown = items.slice(0, most);
  const rest = total - shown.length;
  return LIST.format(rest > 0 ? [...shown, `${whole(rest)} more`] : shown);
}

export function clipped(text: string, most = SHOWN_CHARACTERS): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most).join("")}…` : text;
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Such a number takes no comma, and needs its last digit. */
export function mayBeYear(value: number): boolean {
  return value >= YEARS.from && value <= YEARS.to;
}

export function cellText(value: number | string | boolean | null): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return clipped(value ?? "missing");
  if (Number.isInteger(value) && mayBeYear(value)) return String(value);
  return (Math.abs(value) < 100 ? SMALL : LARGE).format(value);
}
