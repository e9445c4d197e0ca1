import { plural } from "./text";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** Longer spans are cut to this, so that any date plus a duration is still a date. */
const LONGEST = 36_500 * DAY;

const UNITS: [RegExp, number][] = [
  [/^(ms|millis|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
];
const AMOUNT = String.raw`(\d+(?:\.\d+)?)`;
const ISO = new RegExp(`^p(?:${AMOUNT}w)?(?:${AMOUNT}d)?(?:t(?:${AMOUNT}h)?(?:${AMOUNT}m)?(?:${AMOUNT}s)?)?$`);
const CLOCK = /^(\d+):([0-5]\d):([0-5]\d)$/;
const PART = new RegExp(`${AMOUNT} *([a-z]+) *`, "gy");

const total = (match: RegExpExecArray, units: number[]) =>
  units.reduce((sum, unit, index) => sum + unit * Number(match[index + 1] ?? 0), 0);

function toMilliseconds(text: string): number {
  if (/^\d+(\.\d+)?(e[+-]?\d+)?$/.test(text)) return Number(text) * SECOND;
  const iso = ISO.exec(text);
  if (iso) return total(iso, [7 * DAY, DAY, HOUR, MINUTE, SECOND]);
  const clock = CLOCK.exec(text);
  if (clock) return total(clock, [HOUR, MINUTE, SECOND]);
  if (text.replace(PART, "")) return Number.NaN;
  return [...text.matchAll(PART)].reduce(
    (sum, [, amount, unit = ""]) => sum + Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN),
    0,
  );
}

/**
 * Milliseconds from seconds (`90`), units (`"15m"`, `"1h 30m"`, `"2 days"`), a clock (`"00:15:00"`) or ISO 8601
 * (`"PT15M"`). Null unless it is above zero. Months and years have no fixed length, so they are not read.
 */
export function parseDuration(value: string | number): number | null {
  const text = String(value).trim().toLowerCase();
  const ms = text.length > 64 ? Number.NaN : toMilliseconds(text);
  return ms > 0 ? Math.min(Math.max(Math.round(ms), 1), LONGEST) : null;
}

/** The largest unit and the one after it, in words: "1 hour 30 minutes". */
export function describeDuration(ms: number): string {
  const counts = [
    [Math.floor(ms / DAY), "day"],
    [Math.floor((ms % DAY) / HOUR), "hour"],
    [Math.floor((ms % HOUR) / MINUTE), "minute"],
    [Math.floor((ms % MINUTE) / SECOND), "second"],
  ] as const;
  const first = counts.findIndex(([count]) => count > 0);
  if (first < 0) return "less than a second";
  const shown = counts.slice(first, first + 2).filter(([count]) => count > 0);
  return shown.map(([count, unit]) => plural(count, unit)).join(" ");
}
