const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME =
  /(?:t|,? at |,? |_)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?(?:z|utc?|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?(?: utc| ?\([a-z ]+\)| ?\[[\w/+-]+\])?$/;

type Day = [year: number, month: number, day: number];

const monthOf = (name: string) => (name.length < 3 ? 0 : MONTHS.findIndex((month) => month.startsWith(name)) + 1);

function readDay(text: string): Day | null {
  const parts = text.replace(/(\d)(?:st|nd|rd|th)\b/, "$1").split(/[ ,./-]+/);
  if (parts.length !== 3) return null;
  const [a = "", b = "", c = ""] = parts;
  if (/^\d{4}$/.test(a)) return [Number(a), monthOf(b) || Number(b), Number(c)];
  if (!/^\d{4}$/.test(c)) return null;
  if (monthOf(a)) return [Number(c), monthOf(a), Number(b)];
  if (monthOf(b)) return [Number(c), monthOf(b), Number(a)];
  const [first, second] = [Number(a), Number(b)];
  if (first > 12 || first === second) return [Number(c), second, first];
  // 01/02/2026 is in January or in February, depending on who wrote it.
  return second > 12 ? [Number(c), first, second] : null;
}

function readEpoch(text: string): number | null {
  const milliseconds = /^\/date\((\d{12,13})(?:[+-]\d{4})?\)\/$/.exec(text)?.[1] ?? /^\d{12,13}$/.exec(text)?.[0];
  if (milliseconds) return Number(milliseconds);
  return /^\d{9,10}(\.\d+)?$/.test(text) ? Math.round(Number(text) * 1000) : null;
}

/** A date in ISO 8601 UTC, or null if it is none or could be two. With no zone it is UTC, never this machine's. */
export function parseDate(spelled: string): string | null {
  if (spelled.length > 100) return null;
  const text = spelled
    .trim()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(WEEKDAY, "")
    .replace(/^(\d{4})(\d\d)(\d\d)(?=t|$)/, "$1-$2-$3")
    .replace(/t(\d\d)(\d\d)(\d\d)/, "t$1:$2:$3")
    .replace(/^([a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: utc| gmt)?) (\d{4})$/, "$1 $3 $2");
  const epoch = readEpoch(text);
  if (epoch !== null) return new Date(epoch).toISOString();

  const time = TIME.exec(text);
  const day = readDay(time ? text.slice(0, time.index) : text);
  if (!day) return null;
  const [, hours = 0, minutes = 0, seconds = 0, fraction = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = time ?? [];
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 60) return null;
  if (Number(zoneHours) > 14 || Number(zoneMinutes) > 59) return null;
  const midnight = new Date(Date.UTC(day[0], day[1] - 1, day[2]));
  if ([midnight.getUTCFullYear(), midnight.getUTCMonth() + 1, midnight.getUTCDate()].join() !== day.join()) return null;

  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const zone = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const elapsed = ((hour * 60 + Number(minutes) - zone) * 60 + Number(seconds)) * 1000;
  return new Date(midnight.getTime() + elapsed + Number(String(fraction).padEnd(3, "0").slice(0, 3))).toISOString();
}
