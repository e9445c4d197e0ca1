import { expect, test } from "vitest";
import { MASK } from "@/lib/masking/types";
import { secretCheckFor } from "./may-hold-secret";

const SCHEMA = JSON.stringify({
  properties: { word: { writeOnly: true }, hosts: { items: { $ref: "#/$defs/host" } } },
  $defs: { host: { properties: { login: { format: "password" } } } },
});

test.each([
  ['{"run": "PGPASSWORD=sampleword psql"}', true],
  ['{"api_key": "t"}', true],
  ['{"pin": 12}', true],
  ['{"pin": ?"12 "}', true],
  ['{"credentials": {"first": ["x"]}}', true],
  ['{"credentials": {"first": ["x', true],
  [`{"password": "${MASK}", "amount": 5}`, false],
  ['{"password": "", "amount": 5', true],
  ['{"order": "A-17", "amount": 5', false],
])("the text %s may hold a secret: %s", (text, expected) => {
  expect(secretCheckFor(null)(text)).toBe(expected);
});

test.each([
  ['{"word": "x"}', true],
  ['{"word": "x', true],
  ['{"hosts": [{"login": "x"}]}', true],
  [`{"word": "${MASK}", "hosts": [{"name": "x"}]}`, false],
])("under a schema that marks fields, the text %s may hold a secret: %s", (text, expected) => {
  expect(secretCheckFor(SCHEMA)(text)).toBe(expected);
});
