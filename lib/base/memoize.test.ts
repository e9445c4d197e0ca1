import { expect, test, vi } from "vitest";
import { memoize } from "./memoize";

test("a short text is worked out once, even to a falsy result, and a long one each time", () => {
  const compute = vi.fn((text) => text === "yes");
  const isYes = memoize(compute, { longest: 3 });
  expect(["yes", "no", "yes", "no", "maybe", "maybe"].map(isYes)).toEqual([true, false, true, false, false, false]);
  expect(compute.mock.calls.flat()).toEqual(["yes", "no", "maybe", "maybe"]);
});

test("it keeps no more than it may", () => {
  const compute = vi.fn((text) => text);
  expect(["a", "b", "c", "c", "a"].map(memoize(compute, { most: 2 })).join("")).toBe("abcca");
  expect(compute.mock.calls.flat()).toEqual(["a", "b", "c", "a"]);
});
