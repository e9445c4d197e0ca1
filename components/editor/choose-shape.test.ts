import { expect, test } from "vitest";
import { isUnlisted, memberShapes, requiredOf, shapesOfSchema } from "@/components/values/shapes";
import { blankOf, chooseShape, optionsOf, reshape } from "./choose-shape";
import { presetOf, rulesOf, shapeName } from "./words";

const read = (schema) => shapesOfSchema(typeof schema === "string" ? schema : JSON.stringify(schema));
const names = (shapes) => shapes.map((shape) => shapeName(shape, shapes));
const chosen = (shapes, source) => shapeName(chooseShape(shapes, source, undefined), shapes);
const ANY = ["Text", "Number", "True or false", "Fields", "List", "Null"];

const payment = (method, field) => ({
  type: "object",
  required: ["method", field],
  properties: { method: { const: method }, [field]: { type: "string" }, amount: { type: "number" } },
});

test.each([
  [{ type: ["integer", "null"] }, ["Whole number", "Null"]],
  [{ type: "string", nullable: true }, ["Text", "Null"]],
  [{ anyOf: [{ type: "string" }, { items: {} }] }, ["Text", "List"]],
  [{ oneOf: [{ const: 1 }, { const: "a" }, { type: "null" }] }, ["Choice", "Null"]],
  [{ oneOf: [payment("card", "last4"), payment("bank", "iban")] }, ["card", "bank"]],
  [{ type: "object", oneOf: [{ required: ["id"] }, { required: ["name"] }] }, ["id", "name"]],
  [{ $ref: "#/$defs/a%20b", $defs: { "a b": { type: "boolean" } } }, ["True or false"]],
  [{ $ref: "#/$defs/a", nullable: true, $defs: { a: { type: "boolean" } } }, ["True or false", "Null"]],
  [{ any_of: [{ type: "STRING" }, { type: "INTEGER" }], nullable: true }, ["Text", "Whole number", "Null"]],
  [{ const: "a", nullable: true }, ["Choice", "Null"]],
  [{ properties: {}, nullable: true }, ["Fields", "Null"]],
  [{ $ref: "#" }, ANY],
  [{ $ref: "#/%" }, ANY],
  [{ $ref: "other.json" }, ANY],
  [true, ANY],
])("%j offers %j", (schema, expected) => {
  expect(names(read(schema))).toEqual(expected);
});

test("allOf adds up, and a tree refers to itself at any depth", () => {
  const node = { properties: { size: { type: "number", minimum: 1 }, child: { $ref: "#" } }, required: ["size"] };
  const [root] = read({ allOf: [node, { properties: { size: { maximum: 9, default: 2 } }, required: ["child"] }] });
  const [deep] = memberShapes(memberShapes(root, "child")[0], "child");
  expect(requiredOf(deep)).toEqual(["size", "child"]);
  expect(rulesOf(memberShapes(deep, "size")[0])).toBe("At least 1, at most 9, the tool's default is 2.");
});

test("a loose schema gives its required fields, choices and defaults, and marks the fields that it does not list", () => {
  const unit = { type: "STRING", enum: ["kg"], nullable: true, required: true };
  const [form] = read({ type: "OBJECT", required: null, properties: { unit, force: { default: true } } });
  expect(requiredOf(form)).toEqual(["unit"]);
  expect(memberShapes(form, "unit").flatMap(optionsOf)).toEqual(['"kg"', "null"]);
  expect([presetOf(form, "force"), presetOf(form, "unit")]).toEqual(["default true", ""]);
  expect([isUnlisted(form, "froce"), isUnlisted(form, "force")]).toEqual([true, false]);
  expect(isUnlisted(read({ properties: {}, additionalProperties: {} })[0], "froce")).toBe(false);
});

test("references that multiply come to an end", () => {
  const twice = (next) => [{ $ref: `#/$defs/${next}` }, { $ref: `#/$defs/${next}` }];
  const $defs = Array.from({ length: 60 }, (_, index) => ({ anyOf: twice(index + 1), allOf: twice(index + 1) }));
  expect(read({ $ref: "#/$defs/0", $defs }).length).toBeLessThanOrEqual(1800);
});

test("tuples, maps and unlisted fields each find their schema", () => {
  const [tuple] = read({ prefixItems: [{ type: "number" }], items: { type: "string" } });
  const [map] = read({ properties: { a: { type: "string" } }, additionalProperties: { type: "boolean" } });
  const shapes = [memberShapes(tuple, "0"), memberShapes(tuple, "1"), memberShapes(map, "a"), memberShapes(map, "b")];
  expect(shapes.flatMap(names)).toEqual(["Number", "Text", "Text", "True or false"]);
});

test("a value is shown in the branch that it fits, or else as what it is", () => {
  const union = read({
    oneOf: [{ enum: ["auto"] }, { type: "string" }, payment("card", "last4"), payment("bank", "iban")],
  });
  const sources = ['"auto"', '"other"', '{"method":"bank","last4":"1","amount":?"1."}', '{"last4":"1"}', "5"];
  expect(sources.map((source) => chosen(union, source))).toEqual(["Choice", "Text", "bank", "card", "Number"]);
  expect(reshape('{"method":"card","last4":"1","amount":10.10}', union[3], 0)).toBe(
    '{\n  "method": "bank",\n  "amount": 10.10\n}',
  );
});

test("choices keep every digit, and no default is filled in", () => {
  expect(optionsOf(read('{"enum":[9007199254740993,"1",null]}')[0])).toEqual(["9007199254740993", '"1"', "null"]);
  const schemas = [
    { type: "number", default: 5 },
    { type: "boolean", default: true },
    { enum: [1, 2] },
    { type: "string", default: "a" },
  ];
  expect(schemas.map((schema) => blankOf(read(schema)[0]))).toEqual(['?""', '?""', '?""', '""']);
});
