import { expect, test } from "vitest";
import { z } from "zod";
import { parseJson } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { toPlain } from "@/lib/base/json/value";
import { withRuntime } from "@/test/database";
import { fromPlain } from "@/test/json";
import { inspectArguments } from "./inspect-arguments";

withRuntime();

test("defaults are filled in digit for digit, and the arguments stay as they were sent", () => {
  const sent = '{"id":9007199254740993,"dry_run":true}';
  const args = parseJson(sent);
  const found = inspectArguments(args, ['{"properties":{"id":{},"cap":{"default":1.10}}}']);
  expect(stringifyJson(found.effective)).toBe('{"id":9007199254740993,"dry_run":true,"cap":1.10}');
  expect(found).toMatchObject({ defaults: ["/cap"], unlisted: ["/dry_run"], unchecked: null });
  expect(stringifyJson(args)).toBe(sent);
  expect(inspectArguments(fromPlain({ a: 1 }), [])).toMatchObject({ defaults: [], unlisted: [], unchecked: null });
});

function inspect(args, ...schemas) {
  const found = inspectArguments(
    fromPlain(args),
    schemas.map((schema) => JSON.stringify(schema)),
  );
  return { ...found, effective: toPlain(found.effective) };
}
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const force = object({ force: { default: true } });
const $defs = { force };
const ref = { $ref: "#/$defs/force" };

test.each([
  ["a reference", ref],
  ["allOf", { allOf: [ref, object({})] }],
  ["an optional model", { anyOf: [ref, { type: "null" }], default: null }],
  ["a nullable reference", { ...ref, nullable: true }],
  ["the branch that fits", { oneOf: [ref, object({ force: { default: false } }, { required: ["url"] })] }],
  ["branches that agree", { anyOf: [ref, force] }],
  ["a condition", { if: { required: ["url"] }, else: ref }],
  ["a dependent schema", { dependentSchemas: { froce: ref } }],
  ["a default behind a reference", object({ force: { anyOf: [{ $ref: "#/$defs/force/properties/force" }] } })],
  ["another dialect", { any_of: [{ type: "OBJECT", properties: { force: { type: "BOOLEAN", default: true } } }] }],
])("defaults and unlisted arguments are found through %s", (_, options) => {
  expect(inspect({ "a/b": { froce: false } }, object({ "a/b": options }, { $defs }))).toEqual({
    effective: { "a/b": { froce: false, force: true } },
    defaults: ["/a~1b/force"],
    unlisted: ["/a~1b/froce"],
    unchecked: null,
  });
});

test("items, tuples and maps have defaults, and so has the inside of a default", () => {
  const schema = object({
    list: { prefixItems: [{}], items: force },
    map: { patternProperties: { "^x": {} }, additionalProperties: force },
    preset: { ...force, default: {} },
    absent: force,
  });
  expect(inspect({ list: [{}, {}, { force: null }], map: { x: {}, y: {} } }, schema)).toMatchObject({
    effective: {
      list: [{}, { force: true }, { force: null }],
      map: { x: {}, y: { force: true } },
      preset: { force: true },
    },
    defaults: ["/list/1/force", "/map/y/force", "/preset"],
    unlisted: [],
  });
});

test("a zod union takes the defaults of the branch that its tag names", () => {
  const step = (kind, preset) => z.object({ kind: z.literal(kind), force: z.boolean().default(preset).nullable() });
  const steps = z.array(z.discriminatedUnion("kind", [step("copy", false), step("wipe", true)]));
  const schema = z.toJSONSchema(z.object({ steps }), { io: "input" });
  expect(inspect({ steps: [{ kind: "wipe" }, { kind: "copy" }] }, schema)).toMatchObject({
    effective: { steps: [{ force: true }, { force: false }] },
    unchecked: null,
  });
});

test.each([
  ["lists nothing", { type: "object" }, []],
  ["lists no properties", object({}), ["/a", "/x-b", "/constructor"]],
  ["requires one", object({}, { required: ["a"] }), ["/x-b", "/constructor"]],
  ["permits others", object({}, { additionalProperties: true }), []],
  ["gives others a type", object({}, { unevaluatedProperties: { type: "number" } }), []],
  ["permits a pattern", object({ a: {} }, { patternProperties: { "^x-": {} } }), ["/constructor"]],
  ["lists them in parts", { allOf: [object({ a: {} }), object({ "x-b": {} })] }, ["/constructor"]],
  [
    "lists one in a branch that does not fit",
    { anyOf: [object({ a: {} }), object({ "x-b": {} }, { required: ["c"] })] },
    ["/x-b", "/constructor"],
  ],
])("a schema that %s", (_, schema, unlisted) => {
  expect(inspect({ a: 1, "x-b": 1, constructor: 1 }, schema)).toMatchObject({ unlisted, unchecked: null });
});

test.each([
  { anyOf: [force, object({ force: { default: false } })] },
  { anyOf: [force, object({})] },
  { allOf: [force, object({ force: { default: false } })] },
  object({ force: { anyOf: [{ default: true }, { default: false }] } }),
])("a default that %j does not settle is not guessed at", (schema) => {
  expect(inspect({}, schema)).toEqual({ effective: {}, defaults: [], unlisted: [], unchecked: expect.any(String) });
  expect(inspect({ force: true }, schema).unchecked).toBeNull();
});

test("a posted schema can add marks, and neither removes one nor supplies a default", () => {
  const registered = object({ force: { default: true }, dry: {} });
  const marked = { effective: { force: true }, defaults: ["/force"], unlisted: [], unchecked: expect.any(String) };
  expect(inspect({}, registered, object({ force: { default: false } }))).toEqual(marked);
  expect(inspect({}, registered, object({ dry: { default: true } }))).toEqual(marked);
  expect(inspect({}, registered, "no schema")).toEqual(marked);
  expect(inspect({}, registered, force)).toEqual({ ...marked, unchecked: null });
  expect(inspect({}, registered, {})).toEqual({ ...marked, unchecked: null });
  expect(inspect({ other: 1 }, registered, object({ other: {} }, { additionalProperties: true })).unlisted).toEqual([
    "/other",
  ]);
  expect(inspect({ dry: true }, registered, force).unlisted).toEqual(["/dry"]);
});

test.each([
  ["cannot be read in full", { type: "text" }],
  ["cannot be compiled", { pattern: "(" }],
  ["is no longer met", { type: "number" }],
])("a schema that %s still gives its defaults", (_, a) => {
  const found = inspect({ a: "hunter2" }, object({ a, ...force.properties }));
  expect(found).toMatchObject({ effective: { force: true }, unchecked: expect.any(String) });
  expect(found.unchecked).not.toContain("hunter2");
});

test("defaults cannot make a call far larger than it was sent", () => {
  const schema = object({ list: { items: object({ note: { default: "x".repeat(100_000) } }) } });
  expect(inspect({ list: Array(100).fill({}) }, schema)).toMatchObject({ defaults: [], unchecked: expect.any(String) });
});

test("references that multiply come to an end", () => {
  const twice = (next) => ({ allOf: [{ $ref: `#/$defs/${next}` }, { $ref: `#/$defs/${next}` }] });
  const chain = [...Array.from({ length: 60 }, (_, index) => twice(index + 1)), force];
  expect(inspect({}, { $ref: "#/$defs/0", $defs: { ...chain } }).unchecked).toEqual(expect.any(String));
});
