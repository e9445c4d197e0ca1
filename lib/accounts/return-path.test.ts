import { expect, test } from "vitest";
import { returnPath } from "./return-path";

test.each(["/", "/reviews/7", "/audit?actor=a%40example.com&to=2", "/reviews/7#timeline"])("keeps %s", (path) => {
  expect(returnPath(path)).toBe(path);
});

test("drops the parameter that Next adds to its own requests", () => {
  expect(returnPath("/audit?_rsc=1a2b&action=x")).toBe("/audit?action=x");
});

test.each([
  [undefined],
  [["/a", "/b"]],
  ["reviews"],
  ["https://example.com/"],
  ["javascript:alert(1)"],
  ["//example.com"],
  ["/\\example.com"],
  ["/\t/example.com"],
  ["/.//example.com"],
  ["/a/..//example.com"],
  ["//["],
])("sends %j to the start page", (asked) => {
  expect(returnPath(asked)).toBe("/");
});
