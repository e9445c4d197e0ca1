import { expect, test } from "vitest";
import { z } from "zod";
import { parseJson } from "@/lib/json/parse";
import { withRuntime } from "@/test/database";
import { fromPlain } from "@/test/json";
import { checkArguments } from "./check-arguments";
import { checkSchema } from "./schema";

withRuntime();

const check = (schema, args) =>
  checkArguments(typeof args === "string" ? parseJson(args) : fromPlain(args), JSON.stringify(schema)).map(
    ({ pointer, detail }) => `${pointer}: ${detail}`,
  );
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
  [{ format: "date" }, '"2026-02-30"', "Must be a valid date"],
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

test("a check that would never end is stopped and refused", () => {
  expect(checkField({ pattern: "^(?=a)(a+)+$" }, `"${"a".repeat(100)}!"`)).toEqual([
    expect.stringContaining("takes too long"),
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
  ["a string", "object", "", "Must be a JSON Schema object"],
  ["an unknown type", { properties: { a: { type: "text" } } }, "/properties/a/type", ""],
  ["a reference elsewhere", { $ref: "other.json" }, "", "never fetched"],
  ["a loop", { allOf: [{ $ref: "#" }] }, "", "loop"],
  ["a broken pattern", { properties: { a: { pattern: "(" } } }, "", "regular expression"],
  ["a flood of faults", { allOf: Array(60_000).fill(1) }, "", "takes too long"],
  ["a long look-ahead", { pattern: `(?=a)${"\\p{L}".repeat(300)}` }, "", "may have 1000 characters"],
  ["too much", { description: "x".repeat(200_000) }, "", "at most 128 KiB"],
])("a schema is refused for %s", (_, schema, pointer, detail) => {
  expect(checkSchema(fromPlain(schema))[0]).toEqual({ pointer, detail: expect.stringContaining(detail) });
  expect(check(schema, {})).toEqual([expect.stringContaining("could not be checked")]);
});
