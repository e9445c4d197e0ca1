import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJson } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { toPlain } from "@/lib/base/json/value";
import { MAX_BODY_BYTES } from "@/lib/base/limits";
import { CUT, dataBlock } from "@/prompts/prompt";
import { jsonText } from "@/test/arbitraries";
import { fromPlain } from "@/test/json";
import { fit } from "./fit";

const fitted = (value, room) => toPlain(fit(fromPlain(value), room).value);
const sizeOf = (value) => dataBlock("a", stringifyJson(value)).length - dataBlock("a", "").length;

describe("fit", () => {
  test("keeps small fields whole, wherever they stand", () => {
    const short = fitted({ log: "word ".repeat(5000), amount: 12, to: "ops@example.com" }, 500);
    expect(short).toEqual({ log: expect.stringContaining(CUT), amount: 12, to: "ops@example.com" });
  });

  test("keeps both ends of a text, and cuts through no number", () => {
    const short = fitted(`start ${"123456789 ".repeat(500)}rm -rf /`, 200);
    expect(short).toMatch(/^start (123456789 )+\[cut\] (123456789 )+rm -rf \/$/);
    expect(fitted("7".repeat(500), 200)).toBe(CUT);
  });

  test("keeps a list's first item and its latest, and gives its true length", () => {
    const items = Array.from({ length: 900 }, (_, index) => `item ${index}`);
    expect(fitted(items, 1200)).toEqual(["item 0", `${CUT} 900 items in all`, "item 898", "item 899"]);
  });

  test("says so when fields are left out", () => {
    const fields = Object.fromEntries(Array.from({ length: 900 }, (_, index) => [`f${index}`, index]));
    expect(fitted(fields, 300)).toMatchObject({ f0: 0, [CUT]: "900 fields in all" });
  });

  test("never passes its room, changes nothing that fits, and marks every cut", () => {
    const values = fc.array(jsonText, { maxLength: 40, size: "max" }).map((items) => parseJson(`[${items}]`));
    const holds = (value, room) => {
      const { value: short, trimmed } = fit(value, room);
      expect(sizeOf(short)).toBeLessThanOrEqual(room);
      expect(trimmed).toBe(sizeOf(value) > room);
      if (trimmed) expect(stringifyJson(short)).toContain(CUT);
      else expect(short).toBe(value);
    };
    fc.assert(fc.property(values, fc.integer({ min: 60, max: 3000 }), holds), { seed: 3, numRuns: 300 });
  });

  const half = MAX_BODY_BYTES / 2;
  const nest = (depth, inner) => (depth ? new Map([["a", nest(depth - 1, inner)]]) : inner);
  test.each([
    ["one text", () => "<\u0000 ".repeat(half / 2)],
    ["one number", () => [{ digits: "9".repeat(MAX_BODY_BYTES) }]],
    ["one key", () => new Map([["k".repeat(MAX_BODY_BYTES), null]])],
    ["many items", () => Array(half).fill({ digits: "1" })],
    ["many fields", () => new Map(Array.from({ length: half / 8 }, (_, index) => [`k${index}`, null]))],
    ["deep nesting", () => nest(99, Array(half / 4).fill("a"))],
  ])("takes a whole body of %s", (_name, make) => {
    const { value, trimmed } = fit(make(), 16_000);
    expect([trimmed, sizeOf(value) <= 16_000]).toEqual([true, true]);
  });
});
