import { afterEach, expect, test, vi } from "vitest";
import { checkpoint, snapshot } from "@/test/payloads";
import { read } from "@/test/reading";
import { parseDate } from "./dates";
import { MAX_LOOSE_DATES } from "./findings";

afterEach(() => vi.unstubAllEnvs());

const instant = "2026-03-14T09:30:00.000Z";

test.each([
  "2026-03-14T09:30:00Z",
  "2026-03-14t09:30z",
  "2026-03-14T09:30:00.0000000+00:00",
  "2026-03-14T11:30:00+02:00[Europe/Athens]",
  "2026-03-14T09:30:00Z[Europe/Athens]",
  "2026-03-14T05:30:00[America/New_York]",
  "2026-03-14 05:30 America/New_York",
  "2026-03-14 15:00 (Asia/Kolkata)",
  "2026-03-14 06:30 America/Argentina/Buenos_Aires",
  "2026-03-14 04:30:00 -0500",
  "2026-03-14 04:30:00 -0500 EST",
  "2026-03-14 06:00 -03:30",
  "2026-03-14 09:30:00 +0000 UTC",
  "2026-03-14 11:30 UTC+2",
  "2026-03-14 09:30 (UTC)",
  "2026/3/14 9:30 UTC",
  "20260314T093000Z",
  "20260314T1030+0100",
  "Sat, 14 Mar 2026 09:30:00 GMT",
  "Sat Mar 14 2026 10:30:00 GMT+0100 (Central European Standard Time)",
  "Sat Mar 14 2026 09:30:00 GMT+0000 (Coordinated Universal Time)",
  "Sat Mar 14 09:30:00 UTC 2026",
  "Sat Mar 14 10:30:00 +0100 2026",
  "March 14, 2026 4:30 a.m. -05:00",
  "1773480600",
  "1773480600.0",
  "1773480600000",
  "1773480600000000",
  "1773480600000000000",
  "/Date(1773480600000)/",
])("%s is one instant, in any zone of the machine", (spelled) => {
  vi.stubEnv("TZ", "Pacific/Auckland");
  expect(parseDate(spelled)).toEqual({ instant, zoned: true });
});

test.each([
  "2026-03-14 09:30:00",
  "2026-03-14 09:30:00,000",
  "2026-03-14_09:30",
  "202603140930",
  "20260314093000",
  "Saturday, March 14th, 2026 at 9:30 AM",
  "Sat Mar 14 09:30:00 2026",
  "14.03.2026 09:30",
  "14-Mar-2026 09:30",
  "3/14/2026 9:30:00\u202fAM",
])("%s has no zone, and is never the machine's time", (spelled) => {
  vi.stubEnv("TZ", "Pacific/Auckland");
  expect(parseDate(spelled)).toEqual({ instant, zoned: false });
});

test.each([
  ["14 March 2026", "2026-03-14T00:00:00.000Z"],
  ["20260314", "2026-03-14T00:00:00.000Z"],
  ["03/03/2026", "2026-03-03T00:00:00.000Z"],
  ["1 Sept 2026 2pm", "2026-09-01T14:00:00.000Z"],
  ["2026-03-14 12:05 pm", "2026-03-14T12:05:00.000Z"],
  ["2026-03-14 12:05 am", "2026-03-14T00:05:00.000Z"],
  ["2026-03-14 09:30:00.25Z", "2026-03-14T09:30:00.250Z"],
  ["1773480600.25", "2026-03-14T09:30:00.250Z"],
  ["2026-01-14T09:30[America/New_York]", "2026-01-14T14:30:00.000Z"],
  ["2026-11-01T01:30-05:00[America/New_York]", "2026-11-01T06:30:00.000Z"],
])("%s is %s", (spelled, expected) => expect(parseDate(spelled)?.instant).toBe(expected));

const UNREADABLE = {
  "the order of day and month is open": ["03/04/2026", "03.04.2026 09:30", "14/03/26"],
  "there is no such day": ["2026-02-30", "2026-03-366", "2026-13-01", "20260231", "Mon, 14 Mar 2026 09:30 GMT"],
  "there is no such time": ["2026-03-14T25:00:00Z", "2026-03-14 13:00 am", "2026-03-14 09:30 +25:00"],
  "the clocks skip or repeat it": ["2026-03-08T02:30[America/New_York]", "2026-11-01T01:30[America/New_York]"],
  "the zone is not certain": [
    "2026-03-31 14:00 (EST)",
    "2026-03-31 14:00 [EST]",
    "2026-03-14 09:30 CST",
    "2026-03-14 09:30 (Pacific Time)",
    "2026-03-14 09:30 (local)",
    "Sat Mar 14 09:30:00 IST 2026",
    "2026-03-14T09:30[Mars/Olympus]",
  ],
  "it names two zones": [
    "2026-03-14T09:30+09:00[Europe/Athens]",
    "2026-03-14 09:30 -0500 UTC",
    "2026-03-14 09:30Z (EST)",
  ],
  "the digits may be a count or a day": ["2026033114", "2603311400", "310320261400", "177348060", "42"],
  "it is more than a date": ["2026-03-14 09:30 or later", "2026-03-14 9:30 - 10:30", "2026-03-14-04", "tomorrow", ""],
};

test.each(Object.entries(UNREADABLE))("a date is not guessed at if %s", (_, spellings) => {
  for (const spelled of spellings) expect([spelled, parseDate(spelled)]).toEqual([spelled, null]);
});

test("a date with a zone is stored in ISO 8601, with no warning", () => {
  const { plain, warnings } = read(checkpoint({ timestamp: "2026-03-31T14:00:00[America/New_York]" }));
  expect([plain.timestamp, warnings]).toEqual(["2026-03-31T18:00:00Z", []]);
});

test("a date that cannot be read keeps its text, with a warning", () => {
  const { plain, fields, pointers } = read(checkpoint({ timestamp: "2026-03-31 14:00 (EST)" }));
  expect([plain.timestamp, fields.timestamp, pointers]).toEqual(["2026-03-31 14:00 (EST)", null, ["/timestamp"]]);
});

test.each(["2026-03-31T14:00:00", 202603311400])(
  "%s keeps its text, with a warning that degrades nothing",
  (timestamp) => {
    const reading = read(snapshot({ timestamp }));
    expect(reading).toMatchObject({
      plain: { timestamp },
      fields: { timestamp: "2026-03-31T14:00:00.000Z" },
      warnings: [{ pointer: "/timestamp", detail: expect.stringContaining("no time zone") }],
      degraded: false,
    });
    expect(reading.allowedDecisions).toContain("approve");
  },
);

test("a retry is the same content although its time cannot be read", () => {
  const at = (deadline) => read(snapshot({ pending_actions: [{ action_id: "a", deadline }] })).contentDigest;
  expect(at("3 March 2026 14:00 EST")).toBe(at("3 March 2026 14:01 EST"));
  expect(at("before the 2026 audit")).not.toBe(at("after the 2026 audit"));
});

test("only so many loose dates are read, and any number in ISO 8601", () => {
  const due = (deadline) =>
    read(snapshot({ pending_actions: Array.from({ length: MAX_LOOSE_DATES + 1 }, (_, id) => ({ id, deadline })) }));
  expect(due("14 March 2026 09:30 UTC").pointers).toContain(`/pending_actions/${MAX_LOOSE_DATES}/deadline`);
  expect(due(instant).fields.pending_actions.at(-1).deadline).toBe(instant);
});
