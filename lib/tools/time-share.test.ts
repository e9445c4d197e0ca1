import { expect, test } from "vitest";
import { withRuntime } from "@/test/database";
import { withinShare } from "./time-share";

withRuntime();

let now = 0;
const check = (agent, ms) =>
  withinShare(
    agent,
    () => {
      now += ms;
    },
    () => now,
  );

test("an agent that keeps asking for slow checks gets about a tenth of the time, and others are not held up", () => {
  let used = 0;
  while (now < 600_000) {
    try {
      check("slow", 500);
      used += 500;
    } catch (error) {
      expect(error.code).toBe("schemas_too_slow");
      check("other", 1);
      now += error.details.retryAfterSeconds * 1000;
    }
  }
  expect(used / now).toBeCloseTo(0.11, 2);
});

test("ordinary checks are free, however many there are", () => {
  for (let made = 0; made < 10_000; made++) expect(() => check("busy", 15)).not.toThrow();
});
