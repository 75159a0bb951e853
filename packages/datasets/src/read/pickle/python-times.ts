import { DAY, midnightOf, timeOfDay } from "@sepal/linalg/cells";

/** By NumPy's number for a unit, from seconds to nanoseconds. */
const TICKS_A_SECOND: Record<number, bigint> = {
  7: 1n,
  8: 1000n,
  9: 1_000_000n,
  10: 1_000_000_000n,
};
const NANOSECONDS = 10;

interface Zone {
  /** How many milliseconds its clocks are ahead of UTC at an instant. */
  aheadAt(time: number): number;
}

export function fixedZone(ahead: number): Zone {
  return { aheadAt: () => ahead };
}

export function namedZone(timeZone: string): Zone {
  let format: Intl.DateTimeFormat | undefined;
  return {
    aheadAt(time) {
      format ??= new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
      const [, sign, hours = 0, minutes = 0, seconds = 0] =
        /GMT(.)(\d\d):(\d\d)(?::(\d\d))?/.exec(format.format(time)) ?? [];
      return (sign === "+" ? 1 : -1) * timeOfDay(Number(hours), Number(minutes), Number(seconds));
    },
  };
}

/** A `time` in milliseconds. Its state is a byte each for hour, minute and second, then microseconds. */
export function clockOf(state: Uint8Array): number {
  const [hour = 0, minute = 0, second = 0, ...rest] = state;
  return (
    timeOfDay(hour & 0x7f, minute, second) + rest.reduce((sum, byte) => sum * 256 + byte, 0) / 1000
  );
}

/** A `date` or a `datetime`. Its state is the year in two bytes, the month and the day, then a time's. */
export function dateOf(state: Uint8Array, zone?: Zone): Date {
  const [high, low, month, day] = state;
  const local =
    midnightOf(high * 256 + low, month & 0x7f, day) + Math.floor(clockOf(state.subarray(4)));
  if (Number.isNaN(local)) throw new Error("a date is malformed");
  if (!zone) return new Date(local);
  // Where clocks change, a time can have either offset. The month's top bit asks for the later one.
  const offsets = [zone.aheadAt(local - DAY), zone.aheadAt(local + DAY)];
  if (month & 0x80) offsets.reverse();
  return new Date(
    local - (offsets.find((ahead) => zone.aheadAt(local - ahead) === ahead) ?? offsets[0]),
  );
}

/** A `timedelta` in milliseconds. */
export function durationOf(days: number, seconds: number, microseconds: number): number {
  return days * DAY + seconds * 1000 + microseconds / 1000;
}

export function pandasDuration(ticks: number | bigint, unit = NANOSECONDS): number {
  return (Number(ticks) * 1000) / Number(TICKS_A_SECOND[unit]);
}

/** pandas counts from 1970 in UTC, whatever the zone. */
export function timestampOf(
  ticks: number | bigint,
  _frequency: never,
  _zone: never,
  unit = NANOSECONDS,
): Date {
  const [scaled, perSecond] = [BigInt(ticks) * 1000n, TICKS_A_SECOND[unit]];
  return new Date(Number(scaled / perSecond) - Number(scaled % perSecond < 0n));
}
