/** A number as people write it, under each decimal mark. NaN where that mark cannot read it. */
interface WrittenNumber {
  readonly withPoint: number;
  readonly withComma: number;
  /** A currency or percent sign, a unit of measure, or "". */
  readonly unit: string;
}

/** Captures what `parseNumber` names, in that order. */
const NUMBER =
  /^(\()?([-+−])?(?:(\p{Sc})\s?)?([-−])?([.,]?\d(?:[\d.,'’\s]{0,400}[\d.,])?)(?:[eE]([-+]?\d{1,3}))?(?:\s?([\p{Sc}%]))?(-)?(\))?$/u;

/** Thousands come in threes after one kind of separator, or in India's twos and a three. */
const WITH_POINT =
  /^(\d*|[1-9]\d{0,2}([,'’\s])\d{3}(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/;
const WITH_COMMA = /^(\d*|[1-9]\d{0,2}([.'’\s])\d{3}(?:\2\d{3})*)(?:,(\d+))?$/;

/** Only after a space: 5g and 1m are as likely to be names. */
const MEASURE = /\s([mck]?m|[mk]?g|m?[lL]|m?s|min|h|in|ft|lbs?|oz|°[CF]|USD|EUR|GBP)$/;

export function parseNumber(text: string): WrittenNumber | undefined {
  if (/^[-+]?inf(inity)?$/i.test(text)) {
    const value = (text[0] === "-" ? -1 : 1) * Number.POSITIVE_INFINITY;
    return { withPoint: value, withComma: value, unit: "" };
  }
  const measure = MEASURE.exec(text);
  const parts = NUMBER.exec(measure ? text.slice(0, measure.index) : text);
  if (!parts) return undefined;
  const [, open, sign, before, innerSign, digits, exponent = "0", after, lastSign, close] = parts;
  const units = [before, after, measure?.[1]].filter(Boolean);
  const signs = [open, sign, innerSign, lastSign].filter(Boolean);
  if (!open !== !close || signs.length > 1 || units.length > 1) return undefined;
  const unit = units[0] ?? "";
  const direction = signs.length > 0 && sign !== "+" ? -1 : 1;
  const power = Number(exponent) - (unit === "%" ? 2 : 0);
  const read = (pattern: RegExp): number => {
    const match = pattern.exec(digits);
    const value = match && Number(`${match[1].replace(/\D/g, "")}.${match[3] ?? ""}e${power}`);
    return value !== null && Number.isFinite(value) ? direction * value : Number.NaN;
  };
  const withPoint = read(WITH_POINT);
  // Dollars and pounds do not have three decimals, so $1,234 is in no doubt.
  const isGrouped = /[$£]/.test(unit) && digits.includes(",") && !Number.isNaN(withPoint);
  const withComma = isGrouped ? Number.NaN : read(WITH_COMMA);
  if (Number.isNaN(withPoint) && Number.isNaN(withComma)) return undefined;
  return { withPoint, withComma, unit };
}
