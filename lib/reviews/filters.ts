// What a list of reviews can be narrowed and sorted by, as it stands in a query string.
import { z } from "zod";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import { AFTER_ANSWERS, DECISION_TYPES, KINDS, LEVELS, MISSES, OUTCOME_STATUSES, STATUSES } from "./types";

const text = z.string().max(MAX_ID_LENGTH).optional();

const time = z.iso
  .datetime({ offset: true })
  .refine((at) => at >= "1970" && at < "9999", "Out of range")
  .optional();

const anyOf = <Value extends string>(values: readonly [Value, ...Value[]]) =>
  z
    .string()
    .transform((list) => list.toLowerCase().split(","))
    .pipe(z.array(z.enum(values)))
    .optional()
    .describe(`One or more of ${values.join(", ")}, with commas between.`);

export const reviewFilters = z.object({
  status: anyOf(STATUSES),
  kind: anyOf(KINDS),
  risk: anyOf(LEVELS),
  priority: anyOf(LEVELS),
  decision: anyOf(DECISION_TYPES),
  outcome: anyOf(OUTCOME_STATUSES),
  decided_by: text.describe("A user's email address, `person` for any user, `policy`, `timeout` or `nobody`."),
  from: time.describe("Created at or after this time."),
  until: time.describe("Created before this time."),
  open_at: time.describe("Pending at this time."),
  missed: anyOf(MISSES),
  after_answer: anyOf(AFTER_ANSWERS),
  degraded: z.enum(["true", "false"]).optional(),
  halting: z.enum(["true", "false"]).optional().describe("Whether the review halts a task or a session."),
  larger_than: z
    .string()
    .regex(/^\d{1,15}$/, "Expected a number of bytes")
    .optional()
    .describe("Posted with a body of more bytes than this."),
  agent: text,
  tool: text,
  queue: text,
  session_id: text,
  task_id: text,
  correlation_id: text,
  group_id: text,
  q: text.describe(
    "Words that the title, summary, argument values, tool, agent or ids must all hold, or a review's number.",
  ),
  to: z.literal("me").optional().describe("Only the reviews that a decision has addressed to the calling agent."),
});

export const SORTS = ["newest", "oldest", "priority", "deadline"] as const;
export type Sort = (typeof SORTS)[number];
