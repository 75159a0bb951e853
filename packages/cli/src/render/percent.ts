import type { Range } from "../scores.js";

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function percentRange({ low, high }: Range): string {
  return `${percent(low)} to ${percent(high)}`;
}
