import { expect, test } from "vitest";
import { describeDuration, parseDuration } from "./duration";

test.each([
  [90, 90_000],
  [0.5, 500],
  [" 90 ", 90_000],
  ["250ms", 250],
  ["15m", 900_000],
  ["15 Minutes", 900_000],
  ["1.5h", 5_400_000],
  ["1h 30m", 5_400_000],
  ["01:30:00", 5_400_000],
  ["PT1H30M", 5_400_000],
  ["P1DT12H", 129_600_000],
  ["P2W", 1_209_600_000],
])("%j is %i ms", (value, ms) => expect(parseDuration(value)).toBe(ms));

test.each([0, -5, Number.NaN, "", "0s", "-1m", "soon", "P", "P1M", "1 year", "1h30", "1,5h", "15:00", "5m or so"])(
  "%j is no duration",
  (value) => expect(parseDuration(value)).toBeNull(),
);

test("the longest duration still gives a date", () => {
  expect(new Date(Date.now() + parseDuration(1e300)).getFullYear()).toBeGreaterThan(2100);
});

test.each([
  [300, "less than a second"],
  [1000, "1 second"],
  [5_405_000, "1 hour 30 minutes"],
  [259_260_000, "3 days"],
])("%i ms reads as %s", (ms, words) => expect(describeDuration(ms)).toBe(words));
