/** Adding 1.5 * 2^52 to a double puts its nearest whole number in the low bits, and the reverse. */
export const ROUNDER: f64 = 6755399441055744;
