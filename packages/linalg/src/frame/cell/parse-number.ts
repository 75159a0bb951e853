/**
 * A number as people write it, under each decimal mark: NaN where that mark cannot read it. Its unit
 * is a currency or percent sign, a unit of measure, or "".
 */
type WrittenNumber = readonly [withPoint: number, withComma: number, unit: string];

/** Captures what `parseAmount` names, in that order. */
const NUMBER =
  /^(\()?([-+−])?(?:(\p{Sc})\s?)?([-−])?([.,]?\d(?:[\d.,'’\s]{0,400}[\d.,])?)(?:[eE]([-+]?\d{1,3}))?(?:\s?([\p{Sc}%]))?(-)?(\))?$/u;

/** Thousands come in threes after one kind of separator, or in India's twos and a three. */
const WITH_POINT =
  /^(\d*|[1-9]\d{0,2}([,'’\s])\d{3}(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/;
const WITH_COMMA = /^(\d*|[1-9]\d{0,2}([.'’\s])\d{3}(?:\2\d{3})*)(?:,(\d+))?$/;

/** Only after a space: 5g and 1m are as likely to be names. */
const MEASURE = /\s([mck]?m|[mk]?g|m?[lL]|m?s|min|h|in|ft|lbs?|oz|°[CF]|USD|EUR|GBP)$/;

/** Reads a number that has no unit of measure. Both its readings may be NaN. */
export function parseAmount(text: string): WrittenNumber | undefined {
  if (/^[-+]?inf(inity)?$/i.test(text)) {
    const value = (text[0] === "-" ? -1 : 1) / 0;
    return [value, value, ""];
  }
  const [, open, sign, before, innerSign, digits, exponent = 0, after, lastSign, close] =
    NUMBER.exec(text) ?? [];
  const signs = [open, sign, innerSign, lastSign].filter(Boolean);
  if (!digits || !open !== !close || signs[1] || (before && after)) return undefined;
  const unit = before ?? after ?? "";
  const power = Number(exponent) - (unit === "%" ? 2 : 0);
  const [withPoint, withComma] = [WITH_POINT, WITH_COMMA].map((pattern) => {
    const match = pattern.exec(digits);
    const value = match && Number(`${match[1].replace(/\D/g, "")}.${match[3] ?? ""}e${power}`);
    return Number.isFinite(value)
      ? (signs[0] && sign !== "+" ? -1 : 1) * (value as number)
      : Number.NaN;
  });
  // Dollars and pounds do not have three decimals, so $1,234 is in no doubt.
  const isGrouped = /[$£]/.test(unit) && digits.includes(",") && !Number.isNaN(withPoint);
  return [withPoint, isGrouped ? Number.NaN : withComma, unit];
}

export function parseNumber(text: string): WrittenNumber | undefined {
  const measure = MEASURE.exec(text);
  const amount = parseAmount(text.slice(0, measure?.index));
  if (!amount) return undefined;
  const [withPoint, withComma, unit] = amount;
  if (Number.isNaN(withPoint) && Number.isNaN(withComma)) return undefined;
  if (!measure) return amount;
  return unit || /inf/i.test(text) ? undefined : [withPoint, withComma, measure[1]];
}
