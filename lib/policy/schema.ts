import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { EFFECTS, KINDS, LEVELS, TIMEOUT_PATHS } from "@/db/types";
import { parseDuration } from "@/lib/base/duration";
import { asTypedNumber } from "@/lib/base/json/typed-number";
import { MAX_ID_LENGTH } from "@/lib/base/limits";

const MAX_RULES = 2000;
const MAX_APPROVALS = 20;
const MAX_GUIDANCE_LENGTH = 4000;

const numberAsText = (value: unknown) => (typeof value === "number" ? String(value) : value);
const trimmed = (max: number) => z.preprocess(numberAsText, z.string().trim().min(1, "It is empty").max(max));
const name = trimmed(MAX_ID_LENGTH);

const word = <Value extends string>(values: readonly [Value, ...Value[]]) =>
  z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(values, `Expected one of: ${values.join(", ")}`),
  );

/** One value reads as a list of one. */
const several = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).min(1, "It is empty"));

/** A key with nothing after it reads as an empty list. */
const listOf = <Item extends z.ZodType>(item: Item, max: number) =>
  z.preprocess((value) => value ?? [], z.array(item).max(max));

export const queueName = trimmed(64).pipe(
  z
    .string()
    .toLowerCase()
    .regex(
      /^[\p{L}\p{N}][\p{L}\p{N} ._-]*$/u,
      "A queue's name takes letters, digits, spaces, dots, dashes and underscores",
    ),
);

const duration = trimmed(64).refine(
  (text) => parseDuration(text) !== null,
  "Expected a duration, such as 90s, 30m or 2h",
);
const email = trimmed(MAX_ID_LENGTH).pipe(
  z
    .string()
    .toLowerCase()
    .regex(/^[^\s@,;\p{C}]+@[^\s@,;\p{C}]+$/u, "Expected one email address"),
);

const approvals = z.preprocess(
  asTypedNumber,
  z.int(`Expected a whole number from 1 to ${MAX_APPROVALS}`).min(1).max(MAX_APPROVALS),
);

/** A list of lines is the natural way to write a checklist in YAML. */
const guidance = z.preprocess(
  (value) =>
    Array.isArray(value) && value.every((line) => typeof line === "string")
      ? value.map((line) => `- ${line}`).join("\n")
      : value,
  z
    .string("Expected text, or a list of lines. Quote a line that has a colon in it")
    .trim()
    .min(1, "It is empty")
    .max(MAX_GUIDANCE_LENGTH),
);

// A blank test is refused and never skipped: left out, it would make its rule catch more than was meant.
const when = z.strictObject(
  {
    agent: several(name).optional(),
    tool: several(name).optional(),
    kind: several(word(KINDS)).optional(),
    priority: several(word(LEVELS)).optional(),
    condition: z.preprocess((value) => (typeof value === "boolean" ? String(value) : value), trimmed(4000)).optional(),
  },
  "Expected tests such as `tool:` below it. Leave `when` out to catch everything",
);

const rule = z.strictObject(
  {
    name,
    when: when.default({}),
    effect: word(EFFECTS),
    queue: queueName.optional(),
    risk: word(LEVELS).optional(),
    approvals: approvals.optional(),
    deadline: duration.optional(),
    valid_for: duration.optional(),
    on_timeout: word(TIMEOUT_PATHS).optional(),
    escalate_to: several(queueName).optional(),
    to_agent: name.optional(),
    guidance: guidance.optional(),
  },
  "Expected a rule, with a name and an effect",
);

const members = z.preprocess((value) => (typeof value === "string" ? [value] : value), listOf(email, 10_000));
const queue = z.strictObject(
  { name: queueName, renamed_from: queueName.optional(), members },
  "Expected a queue, with a name and members",
);

const EXPECTED = "Expected `queues` and `rules`. For a policy with no rules, write `rules: []`";

export const policySchema = z
  .unknown()
  .refine((value) => !isDeepStrictEqual(value, {}), EXPECTED)
  .pipe(z.strictObject({ queues: listOf(queue, 1000), rules: listOf(rule, MAX_RULES) }, EXPECTED));
