import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { lossIn } from "../src/adapters/parsing";
import { trueSchemaOf } from "../src/adapters/schema";
import { copyArguments, InexactEdit, inProposedTypes } from "../src/arguments";
import { parseExact, stringifyExact } from "../src/json";

test.each([
  ["a function", { toJSON: () => 1 }],
  ["an instance of Job", new (class Job {})()],
  ["an instance of Rows", new (class Rows extends Array {})()],
  ["an instance of a class", Object.create({ all: true })],
  ["a symbol key", { [Symbol("all")]: true }],
  ["a property that is not enumerable", Object.defineProperty({}, "all", { value: true })],
  ["a getter", Object.defineProperty({}, "all", { get: () => true, enumerable: true })],
  ["a named property of an array", Object.assign([1], { all: true })],
  ["undefined in an array", [undefined]],
  ["a gap in an array", new Array(2)],
  ["an invalid Date", new Date(Number.NaN)],
])("%s is refused", (what, job) => {
  expect(() => copyArguments({ job })).toThrow(`JSON cannot hold ${what}, at /job`);
});

test("what is accepted comes back from JSON as it was", () => {
  const args = { at: new Date(5), to: new URL("https://example.com/a"), bytes: Buffer.from("hi"), n: [5n, 1e20, null] };
  expect(inProposedTypes(parseExact(stringifyExact(args)), copyArguments(args))).toStrictEqual(args);
});

test.each([
  [new Date(0), "2026-02-30T00:00:00Z"],
  [new Date(0), "2026-01-02T03:04:05.123456Z"],
  [new Date(0), "2026-01-02T03:04:05"],
  [new URL("https://example.com"), "https://example.com/public/../private"],
  [Buffer.from("hi"), { type: "Buffer", data: [300] }],
])("%s cannot be edited to %j", (proposed, edit) => {
  expect(() => inProposedTypes(edit, proposed)).toThrow(InexactEdit);
});

describe("a tool's own schema", () => {
  const loss = (schema, args) => lossIn(args, (given) => schema.parse(given));
  const table = z.object({ table: z.string() });
  const renamed = z.object({ dry_run: z.boolean().default(false) }).transform(({ dry_run }) => ({ dryRun: dry_run }));

  test.each([
    ["/ids", z.union([table, table.extend({ ids: z.array(z.number()) })]), { table: "carts", ids: [4] }],
    ["/jobs/1/limit", z.object({ jobs: z.array(table) }), { jobs: [{ table: "a" }, { table: "b", limit: 1 }] }],
    ["/limit", z.object({ limit: z.number().max(9).catch(0) }), { limit: 10 }],
    ["/limit", table.extend({ id: z.string().default(randomUUID) }), { table: "a", limit: 1 }],
    ["/limit", table.transform(({ table }) => new Set([table])), { table: "a", limit: 1 }],
    ["/limit", renamed, { dry_run: true, limit: 1 }],
    ["/id", z.object({ id: z.coerce.number() }), { id: 9007199254740993n }],
  ])("loses %s", async (pointer, schema, args) => {
    expect(await loss(schema, args)).toContain(`${pointer}.`);
  });

  test.each([
    [z.object({ n: z.number().transform((n) => n * 100), unit: z.string().default("EUR") }), { n: 5 }],
    [z.object({ at: z.coerce.date(), name: z.string().trim() }), { at: "2026-01-02", name: " a " }],
    [z.object({ ids: z.array(z.number()).transform((ids) => [...new Set(ids)].sort()) }), { ids: [2, 1, 2] }],
    [z.object({ limit: z.number().catch(0) }), { limit: 0 }],
    [
      z.object({
        note: z
          .string()
          .nullable()
          .transform((note) => note ?? undefined),
      }),
      { note: null },
    ],
    [renamed, { dry_run: false }],
  ])("may apply defaults and transforms: %#", async (schema, args) => {
    expect(await loss(schema, args)).toBeUndefined();
  });

  test("is described without what is untrue of it", async () => {
    const schema = z.object({
      default: z.object({ id: z.string().default(randomUUID), unit: z.string().default("EUR") }),
      pattern: z.array(z.string().regex(/^a$/i)),
      exact: z.string().regex(/^b$/),
    });
    const { properties } = await trueSchemaOf(schema, () => z.toJSONSchema(schema, { io: "input" }))();
    expect(properties).toEqual({
      default: { type: "object", properties: { id: { type: "string" }, unit: { type: "string", default: "EUR" } } },
      pattern: { type: "array", items: { type: "string" } },
      exact: { type: "string", pattern: "^b$" },
    });
    const older = z3.object({ code: z3.string().regex(/^a$/i).optional() });
    expect(await trueSchemaOf(older, () => ({ pattern: "^a$" }))()).toEqual({});
  });
});
