import type { Period } from "./types";

const QUARTER_MS = 15 * 60_000;
const HOUR_MS = 3_600_000;
const DAYS = { "7d": 7, "30d": 30, "90d": 90 };

export function isZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return true;
  } catch {
    return false;
  }
}

/** Searches by quarter hours, since a day may have 23 or 25 hours, and may lack its midnight. */
function startOfDay(day: Intl.DateTimeFormat, time: number): number {
  const wanted = day.format(time);
  let within = Math.floor(time / QUARTER_MS);
  let before = within - 27 * 4;
  while (within - before > 1) {
    const middle = Math.floor((within + before) / 2);
    if (day.format(middle * QUARTER_MS) === wanted) within = middle;
    else before = middle;
  }
  return within * QUARTER_MS;
}

/**
 * When each hour or day of a period begins in a zone, oldest first. The last is the one that holds `now`.
 * PostgreSQL is not asked, since it may not know a zone by the name that a browser uses.
 */
export function startsOf(period: Period, timeZone: string, now: Date): Date[] {
  if (period === "24h") {
    const minute = Number(new Intl.DateTimeFormat("en", { timeZone, minute: "numeric" }).format(now));
    const latest = (Math.floor(now.getTime() / 60_000) - minute) * 60_000;
    return Array.from({ length: 24 }, (_, hour) => new Date(latest - (23 - hour) * HOUR_MS));
  }
  const day = new Intl.DateTimeFormat("en", { timeZone });
  const starts: Date[] = [];
  for (let time = now.getTime(); starts.length < DAYS[period]; time--) {
    time = startOfDay(day, time);
    starts.unshift(new Date(time));
  }
  return starts;
}
