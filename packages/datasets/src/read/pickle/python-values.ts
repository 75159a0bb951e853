import { SepalError, show } from "@sepal/linalg";

type Maker = (...args: never[]) => unknown;

const TICKS_A_MILLISECOND: Record<number, bigint> = { 9: 1000n, 10: 1_000_000n };
const SECONDS = 7;

/** Python 2 text and bytes: `\xe9` is a byte. */
const BYTE_ESCAPE = /\\(?:x([\da-f]{2})|(.))/gi;
const NAMED_ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Each character stands for the byte of the same number. */
export function bytesOfText(text: string): Uint8Array {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

export function unescapeBytes(quoted: string): string {
  if (!/^(['"]).*\1$/s.test(quoted)) throw new Error("a string has no quotes");
  return quoted
    .slice(1, -1)
    .replace(BYTE_ESCAPE, (_, hex, other) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (NAMED_ESCAPES[other] ?? other),
    );
}

export function unescapeUnicode(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8}))/g, (_, short, long) =>
    String.fromCodePoint(Number.parseInt(short ?? long, 16)),
  );
}

export function integerOf(text: string): number | bigint | boolean {
  if (text === "00" || text === "01") return text === "01";
  const digits = text.replace(/L$/, "");
  if (!/^-?\d{1,400}$/.test(digits)) throw new Error("an integer is malformed");
  return digits.length < 16 ? Number(digits) : BigInt(digits);
}

/** Two's complement, least significant byte first. */
export function integerOfBytes(bytes: Uint8Array): bigint {
  const unsigned = bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return BigInt.asIntN(8 * bytes.length, unsigned);
}

/** The state of a `date` or a `datetime`: the year in two bytes, then one a field, then microseconds. */
function dateOf(state: Uint8Array): Date {
  const [high, low, month, day, hour = 0, minute = 0, second = 0, ...rest] = state;
  const microseconds = rest.reduce((sum, byte) => sum * 256 + byte, 0);
  const date = new Date(0);
  // The month's top bit marks the repeated hour when clocks go back.
  date.setUTCFullYear(high * 256 + low, (month & 0x7f) - 1, day);
  date.setUTCHours(hour, minute, second, Math.floor(microseconds / 1000));
  return date;
}

/** pandas counts from 1970, in the unit that NumPy numbers 7 for seconds up to 10 for nanoseconds. */
function timestampOf(ticks: number | bigint, _frequency: never, _zone: never, unit = 10): Date {
  if (unit === SECONDS) return new Date(Number(ticks) * 1000);
  return new Date(Number(BigInt(ticks) / (TICKS_A_MILLISECOND[unit] ?? 1n)));
}

/** The Python names that stand for plain data. Each is rebuilt here: nothing of Python's is run. */
const KNOWN = new Map<string, Maker | null>([
  ["_codecs.encode", bytesOfText],
  [
    "collections.OrderedDict",
    (items: [unknown, unknown][] = []) => new Map(items.map(([key, value]) => [keyOf(key), value])),
  ],
  ["datetime.date", dateOf],
  ["datetime.datetime", dateOf],
  ["pandas._libs.tslibs.timestamps._unpickle_timestamp", timestampOf],
  ["pandas._libs.tslibs.nattype.__nat_unpickle", () => null],
  ["pandas._libs.tslibs.nattype._nat_unpickle", () => null],
  ["pandas._libs.missing.NA", null],
]);

export function keyOf(key: unknown): string {
  if (key instanceof Date) return key.toISOString();
  if (typeof key === "object" && key !== null) throw new Error("a key is not text or a number");
  return String(key);
}

export function lookUp(module: unknown, name: unknown): Maker | null {
  const fullName = `${keyOf(module)}.${keyOf(name)}`;
  const known = KNOWN.get(fullName);
  if (known !== undefined) return known;
  throw new SepalError(
    "unsupported",
    `The pickle needs Python's ${show(fullName)}, and only plain data is read, so that no code runs. Save the table as CSV or Parquet, or pickle its to_dict("records").`,
  );
}
