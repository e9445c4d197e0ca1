import { expect, test } from "vitest";
import { sign } from "@/test/slack-server";
import { isOwnSlack, isSignedWith } from "./trust";

const NOW = 1_700_000_000;

function verifies({ secret = "sample", body = "payload=%7B%7D", at = NOW, ...rest }) {
  const [timestamp, signature] = Object.values(sign(secret, body, at));
  return isSignedWith("sample", { timestamp, signature, body: Buffer.from("payload=%7B%7D"), ...rest }, NOW * 1000);
}

test("a signature holds for its secret, its exact bytes and five minutes", () => {
  expect([{}, { at: NOW - 300 }, { at: NOW + 300 }].map(verifies)).toEqual([true, true, true]);
  const bad = [
    { secret: "other" },
    { body: "payload=%7b%7d" },
    { at: NOW - 301 },
    { at: NOW + 301 },
    { at: "soon" },
    { timestamp: String(NOW - 1) },
    { signature: "" },
    { signature: "v0=ab" },
  ];
  expect(bad.filter(verifies)).toEqual([]);
});

test.each([
  ["https://slack.com/api", "https://hooks.slack.com/actions/T/1/a", true],
  ["https://slack-gov.com/api", "https://hooks.slack-gov.com/actions/T/1/a", true],
  ["https://slack-gov.com/api", "https://hooks.slack.com/actions/T/1/a", false],
  ["https://slack.com/api", "http://hooks.slack.com/actions/T/1/a", false],
  ["https://slack.com/api", "https://hooks.slack.com:8443/actions", false],
  ["https://slack.com/api", "https://hooks.slack.com.example.com/actions", false],
  ["https://slack.com/api", "https://hooks.slack.com@example.com/actions", false],
  ["https://slack.com/api", "not an address", false],
])("with the API at %s, %s is its own: %s", (api, response, expected) => {
  expect(isOwnSlack(api, response)).toBe(expected);
});
