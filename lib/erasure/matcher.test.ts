import { expect, test } from "vitest";
import { matcherFor } from "./matcher";

test.each([
  ["customer@example.com", "Write to CUSTOMER@Example.com."],
  ["customer@example.com", "https://shop.example.com/?to=customer%40example.com"],
  ["Renée Sample", JSON.stringify({ result: String.raw`{"name": "Ren\u00e9e Sample"}` })],
  ["Renée Sample", "RENE\u0301E\u00a0 SAMPLE"],
  ["Renée Sample", JSON.stringify("Renée\nSample")],
  ["Sample Straße", "SAMPLE STRASSE"],
  [String.raw`CORP\nsample`, JSON.stringify(String.raw`corp\nsample`)],
  ['Sample "Sam" Name', JSON.stringify(JSON.stringify('Sample "Sam" Name'))],
  ["Uma Sämple", `https://shop.example.com/?${new URLSearchParams({ name: "Uma Sämple" })}`],
  ["a+b@example.com", "?next=%2F%3Fto%3Da%252Bb%2540example.com"],
  ["Sample O'Name", "<p>Sample&nbsp;O&#39;Name</p>"],
  ["nancy", JSON.stringify({ user: String.raw`CORP\nancy` })],
  ["01A2CA3F-10fe-7428-a18f-a00dcda92521", "01a2ca3f-10fe-7428-a18f-a00dcda92521"],
  ["100%41_off", "code 100%41_off"],
])("%s is found in %s", (text, stored) => expect(matcherFor(text)({ deep: [stored] })).toBe(true));

test("no character is a wildcard, and our own keys are not searched", () => {
  expect(matcherFor("a.c%_*")("abcxyz")).toBe(false);
  expect(matcherFor("note")({ note: null, at: new Date(0) })).toBe(false);
});

test.each([
  ["92521", "01a2ca3f-10fe-7428-a18f-a00dcda92521"],
  ["9252", `sha256:${"9252".repeat(16)}`],
  ["9252", "erased-9252925292529252"],
  ["n1234", JSON.stringify({ text: "Dear team,\n1234" })],
])("%s is not found by chance in %s", (text, stored) => expect(matcherFor(text)(stored)).toBe(false));
