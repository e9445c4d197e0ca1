import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { EFFECTS, KINDS, LEVELS, TIMEOUT_PATHS } from "@/db/types";
import { parseDuration } from "@/lib/base/duration";
import { asTypedNumber } from "@/lib/base/json/typed-number";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import { argumentPath, MAX_WINDOW_DAYS } from "./limits";
import type { Limit } from "./types";

const MAX_RULES = 2000;
const MAX_LIMITS = 10;
const MAX_TESTS = 1000;
const DAY_MS = 86_400_000;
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

const MAX_GRANT_DAYS = 7;

const durationUpTo = (days: number) =>
  duration
    .refine((text) => !/^[\d.]+$/.test(text), "Give its unit, as in 60m or 30d")
    .refine((text) => !/^[\d.]+ *M$/.test(text), "M is ambiguous. Write 30d for a month, or 1m for a minute")
    .refine((text) => (parseDuration(text) ?? 0) <= days * DAY_MS, `It may be at most ${days} days`);

const argument = trimmed(200).refine(
  (text) => argumentPath(text) !== null,
  "Expected one argument, such as args.amount",
);

const limit = z
  .strictObject(
    {
      sum: argument.optional(),
      max: z.preprocess(
        asTypedNumber,
        z.number("Expected a number above zero").positive().max(Number.MAX_SAFE_INTEGER),
      ),
      per: durationUpTo(MAX_WINDOW_DAYS),
      by: argument.optional(),
    },
    "Expected a limit, with `max` and `per`",
  )
  .refine(({ sum, max }) => sum || Number.isInteger(max), {
    path: ["max"],
    message: "A number of calls is a whole number",
  });

const ceiling = z.strictObject(
  {
    for: durationUpTo(MAX_GRANT_DAYS),
    calls: z.preprocess(asTypedNumber, z.int("Expected a whole number").min(1).max(10_000)),
  },
  "Expected the most that may be granted, such as { for: 1h, calls: 50 }",
);

const object = z.record(z.string(), z.unknown(), "Expected an object");

const test = z.strictObject(
  {
    name,
    call: z.strictObject(
      {
        agent: name.default("any-agent"),
        tool: name,
        args: z.preprocess((value) => value ?? {}, object).default({}),
        risk: word(LEVELS).optional(),
        read_only_hint: z.boolean().optional(),
        input_schema: object.optional(),
        at: z.iso.datetime({ offset: true, error: "Expected a time such as 2026-03-31T14:00:00Z" }).optional(),
      },
      "Expected a call, with a tool and its args",
    ),
    expect: z
      .strictObject(
        {
          effect: word(EFFECTS).optional(),
          rule: name.nullable().optional(),
          queue: queueName.optional(),
          approvals: approvals.optional(),
        },
        "Expected an effect, a rule, a queue or a number of approvals",
      )
      .refine((expected) => Object.keys(expected).length > 0, "It expects nothing"),
  },
  "Expected a test, with a name, a call and what to expect",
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
    confirm_with: word(["passkey"]).optional(),
    deadline: duration.optional(),
    valid_for: duration.optional(),
    on_timeout: word(TIMEOUT_PATHS).optional(),
    escalate_to: several(queueName).optional(),
    to_agent: name.optional(),
    guidance: guidance.optional(),
    limits: several(limit).pipe(z.array(z.custom<Limit>()).max(MAX_LIMITS)).optional(),
    grants: ceiling.optional(),
  },
  "Expected a rule, with a name and an effect",
);

const members = z.preprocess((value) => (typeof value === "string" ? [value] : value), listOf(email, 10_000));
const queue = z.strictObject(
  { name: queueName, renamed_from: queueName.optional(), members, leads: members.optional() },
  "Expected a queue, with a name and members",
);

const EXPECTED = "Expected `queues` and `rules`. For a policy with no rules, write `rules: []`";

export const policySchema = z
  .unknown()
  .refine((value) => !isDeepStrictEqual(value, {}), EXPECTED)
  .pipe(
    z.strictObject(
      { queues: listOf(queue, 1000), rules: listOf(rule, MAX_RULES), tests: listOf(test, MAX_TESTS).optional() },
      EXPECTED,
    ),
  );
