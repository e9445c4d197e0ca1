import { afterEach, expect, test, vi } from "vitest";
import { parseDate } from "./dates";

afterEach(() => vi.unstubAllEnvs());

test.each([
  "2026-03-14T09:30:00Z",
  "2026-03-14t09:30z",
  "2026-03-14 09:30:00",
  "2026-03-14T09:30:00.0000000+00:00",
  "2026-03-14T11:30:00+02:00[Europe/Athens]",
  "2026-03-14 04:30:00 -0500",
  "2026-03-14 09:30:00 +0000 UTC",
  "2026/3/14 9:30 UTC",
  "20260314T093000Z",
  "Sat, 14 Mar 2026 09:30:00 GMT",
  "Sat Mar 14 2026 10:30:00 GMT+0100 (Central European Standard Time)",
  "Sat Mar 14 09:30:00 UTC 2026",
  "Saturday, March 14th, 2026 at 9:30 AM",
  "14.03.2026 09:30",
  "3/14/2026 9:30:00\u202fAM",
  "1773480600",
  "1773480600000",
  "/Date(1773480600000)/",
])("%s is read the same in any zone", (spelled) => {
  vi.stubEnv("TZ", "Pacific/Auckland");
  expect(parseDate(spelled)).toBe("2026-03-14T09:30:00.000Z");
});

test("a day alone begins at midnight, and noon is 12 PM", () => {
  expect(parseDate("14 March 2026")).toBe("2026-03-14T00:00:00.000Z");
  expect(parseDate("2026-03-14 12:05 pm")).toBe("2026-03-14T12:05:00.000Z");
  expect(parseDate("2026-03-14 12:05 am")).toBe("2026-03-14T00:05:00.000Z");
});

test.each([
  "03/04/2026",
  "03.04.2026 09:30",
  "14/03/26",
  "2026-02-30",
  "2026-03-366",
  "2026-13-01",
  "2026-03-14T25:00:00Z",
  "2026-03-14 09:30 CST",
  "tomorrow",
  "42",
  "",
])("%j is not guessed at", (spelled) => expect(parseDate(spelled)).toBeNull());
