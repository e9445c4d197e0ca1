import { expect, test } from "vitest";
import { startsOf } from "./edges";

const starts = (period, zone, now) => startsOf(period, zone, new Date(now)).map((start) => start.toISOString());
const hoursOf = (times) => times.slice(1).map((time, index) => (Date.parse(time) - Date.parse(times[index])) / 36e5);

test.each([
  ["UTC", "2026-06-15T00:00:00Z", "2026-06-15T00:00:00.000Z", [24, 24, 24, 24, 24, 24]],
  ["Asia/Katmandu", "2026-06-15T18:20:00Z", "2026-06-15T18:15:00.000Z", [24, 24, 24, 24, 24, 24]],
  ["Europe/Berlin", "2026-03-31T10:00:00Z", "2026-03-30T22:00:00.000Z", [24, 24, 24, 24, 23, 24]],
  ["America/New_York", "2025-11-03T12:00:00Z", "2025-11-03T05:00:00.000Z", [24, 24, 24, 24, 24, 25]],
  // This day has no midnight.
  ["America/Santiago", "2024-09-08T15:00:00Z", "2024-09-08T04:00:00.000Z", [24, 24, 24, 24, 24, 24]],
])("days begin as they do in %s", (zone, now, today, lengths) => {
  const week = starts("7d", zone, now);
  expect([week.at(-1), hoursOf(week)]).toEqual([today, lengths]);
});

test("hours begin on the zone's own hour", () => {
  const hours = starts("24h", "Asia/Calcutta", "2026-06-15T10:10:59Z");
  expect([hours.length, hours[0], hours[23]]).toEqual([24, "2026-06-14T10:30:00.000Z", "2026-06-15T09:30:00.000Z"]);
});
