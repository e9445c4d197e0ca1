import { expect, test } from "vitest";
import { z } from "zod";
import { parseJson } from "@/lib/base/json/parse";
import { withRuntime } from "@/test/database";
import { fromPlain } from "@/test/json";
import { checkArguments } from "./check-arguments";

withRuntime();

function check(schema, args) {
  const value = typeof args === "string" ? parseJson(args) : fromPlain(args);
  const [{ issues, unchecked }] = checkArguments(value, [JSON.stringify(schema)]);
  if (issues.length) return issues.map(({ pointer, detail }) => `${pointer}: ${detail}`);
  return unchecked ? [`unchecked: ${unchecked}`] : [];
}
const checkField = (schema, text) => check({ properties: { a: schema } }, `{"a":${text}}`);

test("each issue points at its field", () => {
  const schema = {
    required: ["toString"],
    additionalProperties: false,
    properties: { n: { minimum: 3 }, zip: { type: "string" }, unit: { enum: ["kg"] }, dry: { default: true } },
  };
  expect(check(schema, { n: 2, zip: 1234, unit: "hunter2", "a/b": 1 })).toEqual([
    "/toString: Required",
    "/a~1b: Unknown field",
    "/n: Must be at least 3",
    "/zip: Must be text",
    '/unit: Must be one of "kg"',
  ]);
});

test.each([
  [{ anyOf: [{ type: "string" }, { type: "null" }] }, "1", "Must be text or null"],
  [{ anyOf: [{ type: "integer", maximum: 5 }, { type: "null" }] }, "6", "Must be at most 5"],
  [{ oneOf: [{ required: ["x"] }, { required: ["y"] }] }, "{}", "Fits none of the allowed forms"],
  [{ multipleOf: 0.01 }, "19.995", "Must be a multiple of 0.01"],
  [{ uniqueItems: true }, '[{"x":1,"y":2},{"y":2,"x":1}]', "Must not repeat an item"],
  [{ minimum: 0, exclusiveMinimum: true }, "0", "Must be more than 0"],
  [{ pattern: "^(a+)+$" }, `"${"a".repeat(100)}!"`, "Must match the pattern ^(a+)+$"],
])("%j refuses %s", (schema, text, detail) => {
  expect(checkField(schema, text)).toEqual([`/a: ${detail}`]);
});

test.each([
  [{ multipleOf: 0.01 }, "1234567.89"],
  [{ uniqueItems: true }, "[9007199254740992,9007199254740993]"],
  [{ format: "shoe-size", "x-widget": "slider", id: "a", nullable: true }, '"x"'],
  [{ type: "string", nullable: true }, "null"],
  [{ type: "number" }, "1e400"],
])("%j accepts %s", (schema, text) => {
  expect(checkField(schema, text)).toEqual([]);
});

test("both drafts are read, with or without $schema", () => {
  const seven = { properties: { a: { items: [{ type: "string" }] } } };
  const twenty = { properties: { a: { prefixItems: [{ type: "string" }] } } };
  for (const schema of [
    seven,
    twenty,
    { $schema: "http://json-schema.org/draft-07/schema#", ...seven },
    { $schema: "https://json-schema.org/draft/2020-12/schema", ...twenty },
  ]) {
    expect(check(schema, { a: [1] })).toEqual(["/a/0: Must be text"]);
  }
});

test("patterns are told apart, and zod's look-aheads are enforced", () => {
  const schema = z.toJSONSchema(z.object({ to: z.email(), a: z.string().regex(/^a/), b: z.string().regex(/^b/) }));
  schema.properties.to = { pattern: schema.properties.to.pattern };
  expect(check(schema, { to: "ops@example.com", a: "a", b: "b" })).toEqual([]);
  expect(check(schema, { to: "a..b@example.com", a: "a", b: "b" })).toEqual([expect.stringMatching(/^\/to: /)]);
});

test("a check that would never end is stopped, and the call is unchecked", () => {
  expect(checkField({ pattern: "^(?=a)(a+)+$" }, `"${"a".repeat(100)}!"`)).toEqual([
    expect.stringMatching(/^unchecked: .*took too long/),
  ]);
});

test("$async cannot turn the check off, and an $id is private to its schema", () => {
  expect(check({ $async: true, $id: "https://example.com/s", required: ["a"] }, {})).toEqual(["/a: Required"]);
  expect(check({ $id: "https://example.com/s", required: ["b"] }, {})).toEqual(["/b: Required"]);
});

test("issues are bounded in number", () => {
  expect(checkField({ items: { type: "string" } }, JSON.stringify(Array(5000).fill(1)))).toHaveLength(20);
});

test.each([
  ["a string", "object", "Must be a JSON Schema object"],
  ["an unknown type", { properties: { a: { type: "text" } } }, "at /properties/a/type"],
  ["a property that is no schema", { properties: { a: "string" } }, "at /properties/a"],
  ["a bare list of properties", { a: { type: "string" } }, "under `properties`"],
  ["a type that arguments never have", { type: "array" }, "Must be object"],
  ["one name for required", { required: "a" }, "at /required"],
  ["a bound that is no number", { properties: { a: { maximum: "NaN" } } }, "at /properties/a/maximum"],
  ["an empty enum", { properties: { a: { enum: [] } } }, "at /properties/a/enum"],
  ["a reference elsewhere", { $ref: "other.json" }, "never fetched"],
  ["an anchor that two parts have", { $ref: "#x", $defs: { a: { $anchor: "x" }, b: { $anchor: "x" } } }, "one part"],
  ["a loop", { allOf: [{ $ref: "#" }] }, "without end"],
  ["a default that holds itself", { properties: { b: { $ref: "#", default: {} } } }, "without end"],
  ["a broken pattern", { properties: { a: { pattern: "(" } } }, "regular expression"],
  ["a flood of faults", { allOf: Array(60_000).fill(1) }, "at /allOf/0"],
  ["a long look-ahead", { properties: { a: { pattern: `(?=a)${"\\p{L}".repeat(300)}` } } }, "may have 1000 characters"],
  ["too much", { description: "x".repeat(200_000) }, "at most 128 KiB"],
])("a call is unchecked, and not refused, if its schema has %s", (_, schema, reason) => {
  expect(check(schema, { a: 1 })).toEqual([expect.stringMatching(/^unchecked: /)]);
  expect(check(schema, { a: 1 })[0]).toContain(reason);
});

const text = { $ref: "#/$defs/text" };
const $defs = { text: { type: "string" }, unused: { type: "nonsense" } };

test.each([
  ["required on a property", { properties: { a: { required: true }, b: { required: false } } }, { a: 1 }, {}],
  [
    "required on a nested object",
    { properties: { a: { required: true, properties: { b: { required: true } } } } },
    { a: { b: 1 } },
    { a: {} },
  ],
  [
    "null for keywords",
    {
      type: "object",
      required: null,
      description: null,
      properties: { a: { type: "string", enum: null, items: null } },
    },
    { a: "x" },
    { a: 1 },
  ],
  ["PHP's empty object", { properties: [], additionalProperties: false }, {}, { a: 1 }],
  [
    "Gemini's types and counts",
    { type: "OBJECT", properties: { a: { type: "ARRAY", maxItems: "1", items: { type: "STRING" } } } },
    { a: ["x"] },
    { a: ["x", "y"] },
  ],
  [
    "Gemini's snake case",
    { properties: { a: { any_of: [{ type: "STRING", min_length: 2 }], max_items: null } } },
    { a: "xy" },
    { a: "x" },
  ],
  [
    "Gemini's enum of numbers",
    { properties: { a: { type: "INTEGER", format: "enum", enum: ["101"] } } },
    { a: 101 },
    { a: 102 },
  ],
  [
    "Gemini's references",
    { properties: { a: { ref: "#/defs/n" } }, defs: { n: { type: "NUMBER" } } },
    { a: 1 },
    { a: "1" },
  ],
  ["OpenAI's optional enum", { properties: { a: { type: ["string", "null"], enum: ["F"] } } }, { a: null }, { a: "C" }],
  [
    "Python's infinite bounds",
    { properties: { a: { type: "number", minimum: "-Infinity", maximum: "Infinity" } } },
    { a: 1 },
    { a: "1" },
  ],
  [
    "draft 3's types",
    { properties: { a: { type: ["null", { type: "integer", divisibleBy: 2 }] }, b: { type: "any" } } },
    { a: 2, b: [] },
    { a: 3 },
  ],
  ["draft 3's extends", { extends: { properties: { a: { disallow: "string" } } } }, { a: 1 }, { a: "x" }],
  ["dependencies", { dependencies: { a: "b", b: { required: ["c"] } } }, { a: 1, b: 1, c: 1 }, { a: 1, b: 1 }],
  [
    "draft 4's ids",
    {
      id: "https://example.com/s",
      properties: { a: { $ref: "#n" } },
      definitions: { n: { id: "#n", type: "number" } },
    },
    { a: 1 },
    { a: "1" },
  ],
  [
    "an embedded resource",
    { properties: { a: { $ref: "n.json" } }, $defs: { n: { $id: "n.json", ...text, $defs } } },
    { a: "x" },
    { a: 1 },
  ],
  ["a faulty definition that nothing uses", { properties: { a: text }, $defs }, { a: "x" }, { a: 1 }],
  [
    "properties named like keywords",
    { properties: { type: { type: "STRING" }, required: { type: "boolean" }, nullable: {} } },
    { type: "x", required: true },
    { required: 1 },
  ],
  [
    "a reference into a nullable part",
    { properties: { a: { $ref: "#/properties/b/anyOf/0" }, b: { nullable: true, anyOf: [text] } }, $defs },
    { a: "x" },
    { a: null },
  ],
])("%s can be read, and still checks", (_, schema, fitting, unfitting) => {
  expect(check(schema, fitting)).toEqual([]);
  expect(check(schema, unfitting)).toEqual([expect.stringMatching(/^\//)]);
});

test.each([
  { type: "STRING", nullable: true },
  { type: "string", "x-nullable": true },
  { type: "string", enum: ["x"], nullable: true },
  { enum: ["x"], nullable: true },
  { const: "x", nullable: true },
  { ...text, nullable: true },
  { allOf: [text], nullable: true },
  { allOf: [text, { nullable: true }] },
  { anyOf: [text, { type: "array" }], nullable: true },
  { oneOf: [text, { type: "null" }], nullable: true },
  { oneOf: ["string", "array"].map((type) => ({ type, nullable: true })) },
])("%j takes null, and nothing else that it would not", (a) => {
  const schema = { properties: { a }, $defs };
  expect([check(schema, { a: null }), check(schema, { a: "x" })]).toEqual([[], []]);
  expect(check(schema, { a: 1 })[0]).toMatch(/^\/a: /);
});

test.each([
  ["date-time", ["2026-03-31T14:00:00", "2026-03-31 14:00", "2026-03-31T14:00:00.123456+0100", "2026-03-31"], "soon"],
  ["date", ["2026-03-31", "20260331", "2026-03-31T00:00:00Z"], "2026-02-30"],
  ["time", ["14:00", "14:00:00", "14:00:00Z"], "25:00"],
  ["duration", ["PT0.5S", "P1W2D", "1h30m", "01:30:00"], "long"],
  ["email", ["root@localhost", "zoë@bücher.example", "Doe, Jo <jo@example.com>"], "a@example.org, b@example.com"],
  ["hostname", ["_dmarc.example.com", "bücher.example"], "a; b"],
  ["uuid", ["0".repeat(32), "ABCDEF00-0000-0000-0000-000000000000"], "1234"],
  ["uri", ["/docs?a=[1]", "https://example.com/a b", "example.com"], "no address"],
  ["ipv4", ["192.0.2.1"], "192.0.2"],
  ["ipv6", ["2001:db8::1"], "2001"],
])("the format %s takes %j, and leaves %j to a person", (format, taken, odd) => {
  for (const value of taken) expect(checkField({ format }, JSON.stringify(value))).toEqual([]);
  expect(checkField({ format }, JSON.stringify(odd))).toEqual([expect.stringMatching(`^unchecked: .*${format}`)]);
});

test("a format neither hides another fault nor spoils a choice", () => {
  expect(check({ properties: { a: { format: "date" } }, required: ["b"] }, { a: "soon" })).toEqual(["/b: Required"]);
  expect(checkField({ oneOf: [{ format: "date" }, { format: "date-time" }] }, '"2026-03-31"')).toEqual([]);
  expect(checkField({ anyOf: [{ format: "date" }, { const: "now" }] }, '"now"')).toEqual([]);
});
