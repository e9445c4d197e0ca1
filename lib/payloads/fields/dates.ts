import { DateTime, FixedOffsetZone, IANAZone, type Zone } from "luxon";
import { memoize } from "@/lib/base/memoize";

export interface ReadDate {
  /** ISO 8601, in UTC. */
  instant: string;
  /** False if the text names no zone. The format then takes it as UTC, never as this machine's time. */
  zoned: boolean;
}

const ENGLISH = { locale: "en-US" };
const parsersOf = (...formats: string[]) => formats.map((format) => DateTime.buildFormatParser(format, ENGLISH));

const DAY_FORMATS = parsersOf(...["M", "MMM", "MMMM"].flatMap((m) => [`yyyy ${m} d`, `d ${m} yyyy`, `${m} d yyyy`]));
const TIME_FORMATS = parsersOf("H:mm:ss.u", "H:mm:ss", "H:mm", "h:mm:ss.u a", "h:mm:ss a", "h:mm a", "h a");

const WEEKDAY = String.raw`(?:(?<weekday>mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?`;
const DAY_PART = String.raw`(?:\d{1,4}|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)[ ,./-]+`;
const DAY = String.raw`(?<day>${DAY_PART}${DAY_PART}\d{1,4})`;
const TIME = String.raw`(?:(?:t|,? at |,? |_)(?<clock>\d\d?(?::\d\d){0,2}(?:[.,]\d+)?)(?: ?(?<half>[ap])\.?m\b\.?)?)?`;
const PARTS = new RegExp(`^${WEEKDAY}${DAY}${TIME} ?(?<zone>[a-z([+-].*)?$`);
const ZONE =
  /^(?<utc>z|utc?|gmt)? ?(?:(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>[0-5]\d)?)? ?(?:[([]?(?<name>[a-z][\w/+ -]*)[)\]]?)?$/;
const UTC_NAME = /^(z|utc?|gmt|coordinated universal time)$/;

const COMPACT = /^(20\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:[t_ -]?([0-2]\d)([0-5]\d)([0-5]\d)?)?(?![\d:])/;
const EPOCH = /^(?:\d{10}(?:\.\d+|(?:\d{3}){0,3})|\/date\(\d{13}(?:[+-]\d{4})?\)\/)$/;

/** Brings compact digits and the layout of `date` and `ctime` into the order of day, time and zone. */
const tidy = (spelled: string) =>
  spelled
    .trim()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(COMPACT, (_, year, month, day, hour, minute, second = "00") =>
      hour ? `${year}-${month}-${day}t${hour}:${minute}:${second}` : `${year}-${month}-${day}`,
    )
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/, "")
    .replace(/\bsept\b/, "sep")
    .replace(/([a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$/, "$1 $3 $2");

/** The one date that the formats find in a text. Null if they find none, or two, as in 03/04/2026. */
function onlyReading(text: string, parsers: typeof DAY_FORMATS): DateTime | null {
  const readings = parsers
    .map((parser) => DateTime.fromFormatParser(text, parser, { ...ENGLISH, zone: "utc" }))
    .filter(({ isValid }) => isValid);
  return new Set(readings.map(Number)).size === 1 ? (readings[0] ?? null) : null;
}

/** Unix time in seconds, or in their thousandths, millionths or billionths. */
function readEpoch(text: string): DateTime | null {
  const [digits = "", fraction] = /\d+(\.\d+)?/.exec(text)?.[0].split(".") ?? [];
  const seconds = Number(digits.slice(0, 10));
  // 2026033114 may be a day and an hour, and so may 2603311400, which as seconds is in 2052.
  const mayBeCompact = COMPACT.test(`${seconds}00`) || (digits.length === 10 && seconds >= 2 ** 31);
  if (mayBeCompact || digits.startsWith("0")) return null;
  return DateTime.fromMillis(seconds * 1000 + Number((fraction ?? digits.slice(10)).padEnd(3, "0").slice(0, 3)));
}

/** Asked first, since luxon keeps every zone that it creates, even one that does not exist. */
const isRegion = memoize(IANAZone.isValidZone);

/**
 * The zones that a text names, the one that fixes the instant first. Null if it cannot be known: CST is three zones, and
 * people write EST for New York's summer time too. Beside an offset, such a name is only a remark.
 */
function zonesOf(text: string): Zone[] | null {
  if (UTC_NAME.test(text)) return [FixedOffsetZone.utcInstance];
  const { utc, sign, hours, minutes = 0, name = "" } = ZONE.exec(text)?.groups ?? {};
  const region = name.includes("/") && isRegion(name) ? IANAZone.create(name) : null;
  const named = UTC_NAME.test(name) ? FixedOffsetZone.utcInstance : region;
  if (!named && /[\d/]|^[ap]m?$/.test(name)) return null;
  // RFC 9557: Z with a region gives the instant, and says nothing of the local time.
  if (!sign) return named && (utc ? [FixedOffsetZone.utcInstance] : [named]);
  if (Number(hours) > 14) return null;
  const offset = FixedOffsetZone.instance(Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)));
  return named ? [offset, named] : [offset];
}

/** The day and the time as a clock would show them, with no zone yet. */
function readWallClock({ weekday, day = "", clock, half }: Record<string, string | undefined>): DateTime | null {
  const date = onlyReading(day.replace(/[ ,./-]+/g, " "), DAY_FORMATS);
  if (!date || (weekday && date.weekdayShort?.toLowerCase() !== weekday)) return null;
  if (!clock) return date;
  if (half && Number.parseInt(clock, 10) > 12) return null;
  const time = onlyReading(clock.replace(",", ".") + (half ? ` ${half}m` : ""), TIME_FORMATS);
  if (!time || clock.startsWith("24")) return null;
  return date.set({ hour: time.hour, minute: time.minute, second: time.second, millisecond: time.millisecond });
}

/** Null for a time that the zone skips or repeats when its clocks change, or an offset that the zone does not have then. */
function inZones(wallClock: DateTime, [zone, ...others]: Zone[]): DateTime | null {
  const moment = wallClock.setZone(zone, { keepLocalTime: true });
  const exists = moment.toISO({ includeOffset: false }) === wallClock.toISO({ includeOffset: false });
  const agreed = others.every((other) => other.offset(moment.toMillis()) === moment.offset);
  return exists && agreed && moment.getPossibleOffsets().length === 1 ? moment : null;
}

function readWritten(text: string): DateTime | null {
  const parts = PARTS.exec(text)?.groups;
  const wallClock = parts && readWallClock(parts);
  if (!wallClock || !parts.zone) return wallClock ?? null;
  // In "2026-03-31-04", the end is more likely an hour or a serial number than an offset.
  const zones = parts.clock || !/^[+-]/.test(parts.zone) ? zonesOf(parts.zone) : null;
  return zones && inZones(wallClock, zones);
}

const LONGEST = 100;

/** Null if the text is no date, or could be two. */
export function parseDate(spelled: string): ReadDate | null {
  if (spelled.length > LONGEST) return null;
  const text = tidy(spelled);
  const isEpoch = EPOCH.test(text);
  const instant = (isEpoch ? readEpoch(text) : readWritten(text))?.toUTC().toISO();
  if (!instant || !/^\d{4}-/.test(instant)) return null;
  return { instant, zoned: isEpoch || PARTS.exec(text)?.groups?.zone !== undefined };
}

/** True if a text has the shape of a date, whether or not it can be read. It is far quicker than reading it. */
export function looksLikeDate(spelled: string): boolean {
  if (spelled.length < 8 || spelled.length > LONGEST) return false;
  if (/^\d{4}-\d\d-\d\d/.test(spelled)) return true;
  const text = tidy(spelled);
  return EPOCH.test(text) || /\d{4}/.test(PARTS.exec(text)?.groups?.day ?? "");
}
