import { expect, test } from "vitest";
import { z } from "zod";
import { messageForForm } from "@/lib/base/errors";
import { parseInput } from "./parse-input";

function shown(schema, value) {
  try {
    parseInput(z.object({ first_field: schema }), { first_field: value });
  } catch (error) {
    return messageForForm(error);
  }
}

const tagged = z.discriminatedUnion("type", [z.object({ type: z.literal("a") }), z.object({ type: z.literal("b") })]);

test.each([
  ["First field: Must be at most 3 characters long.", z.string().max(3), "four"],
  ["First field: Required.", z.string().min(1), ""],
  ["First field: Required.", z.string(), undefined],
  ["First field: Must be at least 1.", z.number().min(1), 0],
  ["First field: Must be more than 0.", z.number().positive(), 0],
  ["First field: Must be a whole number.", z.int(), 1.5],
  ["First field: Must have at most 1 item.", z.array(z.string()).max(1), ["a", "b"]],
  ["First field: Must be text.", z.array(z.string()), [1]],
  ["First field: Must be one of: low, high.", z.enum(["low", "high"]), "mid"],
  ["First field: Must be an email address.", z.email(), "nobody"],
  ["First field: Not written in the expected form.", z.string().regex(/^a$/), "b"],
  ["Type: Must be one of: a, b.", tagged, { type: "c" }],
  ["First field: Keep it short.", z.string().max(3, "Keep it short"), "four"],
])("a form says: %s", (message, schema, value) => expect(shown(schema, value)).toBe(message));
