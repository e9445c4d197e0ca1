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
  ["100%41_off", "code 100%41_off"],
])("%s is found in %s", (text, stored) => expect(matcherFor(text)({ deep: [stored] })).toBe(true));

test("no character is a wildcard, and our own keys are not searched", () => {
  expect(matcherFor("a.c%_*")("abcxyz")).toBe(false);
  expect(matcherFor("note")({ note: null, at: new Date(0) })).toBe(false);
});
