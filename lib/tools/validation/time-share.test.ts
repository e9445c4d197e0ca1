import { expect, test } from "vitest";
import { withRuntime } from "@/test/database";
import { withinShare } from "./time-share";

withRuntime();

let [now, used] = [0, 0];
const clocks = { now: () => now, processorMs: () => used };

/** Returns the time limit that the check was given. */
const check = (payer, ms, waitedMs = 0) =>
  withinShare(
    payer,
    (limitMs) => {
      used += Math.min(ms, limitMs);
      now += Math.min(ms, limitMs) + waitedMs;
      return limitMs;
    },
    clocks,
  );

test("an agent that keeps asking for slow checks gets a tenth of the time for them, and others keep their limit", () => {
  const limits = [];
  while (now < 600_000) {
    limits.push(check("slow", 500));
    expect(check("other", 1)).toBe(500);
  }
  expect(new Set(limits)).toEqual(new Set([500, 50]));
  expect((limits.filter((limit) => limit === 500).length * 450) / now).toBeCloseTo(0.1, 2);
});

test("ordinary checks are free, however many there are and however long they wait for the processor", () => {
  for (let made = 0; made < 10_000; made++) expect(check("busy", 15, 1000)).toBe(500);
});
