import { expect, test } from "vitest";
import { withRuntime } from "@/test/database";
import { ANY_MEMBER, fixesType } from "./fixes-type";

withRuntime();

const $defs = { ids: { type: "array" }, loop: { allOf: [{ $ref: "#/$defs/loop" }] } };
const list = (items) => ({ type: "array", items });

test.each([
  [{ type: "string" }, [], true],
  [{ type: ["object", "null"] }, [], true],
  [{ type: "ARRAY", nullable: true }, [], true],
  [{ enum: ["a", "b"] }, [], true],
  [{ anyOf: [{ $ref: "#/$defs/ids" }, { type: "null" }] }, [], true],
  [list({ type: "object", properties: { tags: { type: "array" } } }), [ANY_MEMBER, "tags"], true],
  [{}, [], false],
  [{ type: ["string", "array"] }, [], false],
  [{ oneOf: [{ type: "string" }, { type: "array" }] }, [], false],
  [{ type: "array" }, [ANY_MEMBER], false],
  [{ ...list({ type: "string" }), prefixItems: [{ type: "array" }] }, [ANY_MEMBER], false],
  [{ type: "object", properties: { a: { type: "string" } } }, ["b"], false],
  [{ $ref: "#/$defs/loop" }, [], false],
])("%j fixes the type at %j: %s", (x, path, expected) => {
  expect(fixesType(JSON.stringify({ properties: { x }, $defs }), ["x", ...path])).toBe(expected);
});
