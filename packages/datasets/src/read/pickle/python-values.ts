import { SepalError, show } from "@sepal/linalg";
import {
  clockOf,
  dateOf,
  durationOf,
  fixedZone,
  namedZone,
  pandasDuration,
  timestampOf,
} from "./python-times.js";

type Maker = (...args: never[]) => unknown;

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

export function floatOf(text: string): number {
  const value = Number(text.replace("inf", "Infinity"));
  if (text === "" || (Number.isNaN(value) && text !== "nan"))
    throw new Error("a number is malformed");
  return value;
}

/** pickle fetches one method this way, and no other attribute is given. */
function attributeOf(owner: unknown, name: unknown): Maker {
  if (owner === namedZone && name === "_unpickle") return namedZone;
  throw new Error("it asks for an attribute");
}

/** The Python names that stand for plain data. Each is rebuilt here: nothing of Python's is run. */
const KNOWN = new Map<string, Maker | null>([
  ["_codecs.encode", bytesOfText],
  [
    "collections.OrderedDict",
    (items: [unknown, unknown][] = []) => new Map(items.map(([key, value]) => [keyOf(key), value])),
  ],
  [
    "decimal.Decimal",
    (text: string) => (/^-?\d+$/.test(text) ? integerOf(String(BigInt(text))) : Number(text)),
  ],
  ["datetime.date", dateOf],
  ["datetime.datetime", dateOf],
  ["datetime.time", clockOf],
  ["datetime.timedelta", durationOf],
  ["datetime.timezone", fixedZone],
  ["pytz._UTC", () => fixedZone(0)],
  [
    "pytz._p",
    (name: string, seconds?: number) =>
      seconds === undefined ? namedZone(name) : fixedZone(1000 * seconds),
  ],
  ["zoneinfo.ZoneInfo", namedZone],
  ["builtins.getattr", attributeOf],
  ["__builtin__.getattr", attributeOf],
  ["pandas._libs.tslibs.timestamps._unpickle_timestamp", timestampOf],
  ["pandas._libs.tslibs.timedeltas._timedelta_unpickle", pandasDuration],
  ["pandas._libs.tslibs.nattype.__nat_unpickle", () => null],
  ["pandas._libs.tslibs.nattype._nat_unpickle", () => null],
  ["pandas._libs.missing.NA", null],
]);

/** Python 2 writes the state of these as a string, although it is bytes. */
export function takesBytes(maker: unknown): boolean {
  return maker === dateOf || maker === clockOf;
}

export function keyOf(key: unknown): string {
  if (key instanceof Date) return key.toISOString();
  if (typeof key === "object" && key !== null) throw new Error("a key is not text or a number");
  return String(key);
}

export function lookUp(module: unknown, name: unknown): Maker | null {
  const fullName = `${keyOf(module)}.${keyOf(name)}`;
  const known = KNOWN.get(fullName);
  if (known !== undefined) return known;
  const asRecords = fullName.endsWith(".DataFrame") ? ', or pickle its to_dict("records")' : "";
  throw new SepalError(
    "unsupported",
    `The pickle needs Python's ${show(fullName)}, and only plain data is read, so that no code runs. Save the table as CSV or Parquet${asRecords}.`,
  );
}
