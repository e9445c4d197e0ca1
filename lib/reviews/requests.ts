import { z } from "zod";
import { agentName } from "@/lib/agents/schemas";
import { parseDuration } from "@/lib/base/duration";
import { MAX_ID_LENGTH, MAX_PAGE_SIZE, MAX_TEXT_LENGTH } from "@/lib/base/limits";
import { DECISION_TYPES, type DecisionType } from "./types";

/** What a person typed. Blank is the same as absent. */
const typed = (description: string) =>
  z
    .string()
    .max(MAX_TEXT_LENGTH)
    .nullish()
    .describe(description)
    .transform((text) => (text?.trim() ? text : null));

const id = z.string().min(1).max(MAX_ID_LENGTH);
const version = z.int().min(1);
const attemptId = id.describe("Random, and known only to the process that will run the action.");
const endStatus = z.enum(["succeeded", "failed"]);

export const varyField = z
  .array(z.string().max(MAX_ID_LENGTH).regex(/^\//, "Expected a JSON pointer to an argument, such as /amount"))
  .max(50)
  .default([])
  .describe("JSON pointers to the arguments that may differ, or be absent.");

const grantRequest = z.strictObject({
  for: z
    .union([z.string().max(64), z.number()])
    .refine((given) => parseDuration(given) !== null, "Expected a duration, such as 30m")
    .describe("How long it lasts, such as `30m`."),
  calls: z.int().min(1).describe("How many further calls it passes."),
  vary: varyField,
  include: z
    .array(id)
    .max(100)
    .default([])
    .describe("The ids of waiting reviews that it should pass too, if it covers them."),
});
export type GrantRequest = z.output<typeof grantRequest>;

export const decisionFields = z.strictObject({
  type: z.enum(DECISION_TYPES),
  version: version.describe("The version that was read. An older one is refused."),
  summary_id: id
    .nullish()
    .describe("For the audit: the `id` of the summary that was read, or `template`. The present one if left out."),
  note: typed("Why. The agent is told, and the audit keeps it."),
  context: typed("New information for the agent. A requeue needs it."),
  confirm: z.boolean().nullish().describe("Must be true where `requires_confirmation` is, except to reject."),
  arguments: z.string().nullish(),
  answer: typed("For `answer`: what to do, or the result of doing it by hand."),
  option: z.string().min(1).nullish().describe("For `answer`: the id of one of the review's `options`."),
  to_agent: id.nullish().describe("For `requeue`: the agent that goes on. The sender if left out."),
  grant: grantRequest
    .optional()
    .describe("For `approve`: also passes calls like this one in its session, where the rule permits it."),
});

const OWN_FIELDS = {
  arguments: "edit",
  answer: "answer",
  option: "answer",
  to_agent: "requeue",
  grant: "approve",
} as const;

export const decisionRequest = decisionFields.superRefine((request, context) => {
  const fault = (field: string, message: string) => context.addIssue({ code: "custom", path: [field], message });
  for (const [field, owner] of Object.entries(OWN_FIELDS) as [keyof typeof OWN_FIELDS, DecisionType][]) {
    if (request[field] != null && request.type !== owner) fault(field, `Only a decision of type ${owner} takes this`);
  }
  if (request.type === "edit" && request.arguments == null) fault("arguments", "An edit needs the new arguments");
  if (request.type === "answer" && !request.answer && !request.option) fault("answer", "Give an answer or an option");
  if (request.type === "requeue" && !request.context) fault("context", "Say what has changed, so the agent can go on");
});
export type DecisionRequest = z.output<typeof decisionRequest>;

export const bulkRequest = decisionFields.pick({ note: true, context: true }).extend({
  type: z.enum(["approve", "reject"]),
  reviews: z
    .array(decisionFields.pick({ version: true, summary_id: true }).extend({ id }))
    .min(1)
    .max(MAX_PAGE_SIZE),
});

export const assignRequest = z.strictObject({
  assignee: id.toLowerCase().nullable().describe("A user's email address, `me`, or null for nobody."),
});

export const moveRequest = z.strictObject({ queue: id.toLowerCase(), note: typed("Why.") });

export const extendRequest = z.strictObject({ deadline: z.iso.datetime({ offset: true }), note: typed("Why.") });

export const commentRequest = z.strictObject({ text: z.string().max(10_000).regex(/\S/, "It is empty") });

export const revokeRequest = z.strictObject({
  version: version.nullish().describe("If given, a review that has moved on since this version is left alone."),
  note: typed("Why."),
});

export const liftRequest = z.strictObject({
  note: typed("Why."),
  confirm: z.boolean().nullish().describe("Must be true where `requires_confirmation` is."),
});

export const settleRequest = z.strictObject({ status: endStatus, note: typed("How you know.") });

export const withdrawRequest = z.object({ reason: typed("Shown to the operator.") });

export const resumeRequest = z.object({
  resume_token: z.string().max(MAX_ID_LENGTH),
  attempt_id: attemptId,
  tool_version: z.string().nullish().describe("The tool's version now. Needed if the checkpoint gave one."),
  preconditions: z
    .array(z.tuple([z.string(), z.string()]))
    .nullish()
    .transform((entries) => new Map(entries)),
  checksum: z.string().nullish().describe("The SHA-256 of the payload as received. A high-risk snapshot needs it."),
});
export type ResumeRequest = z.output<typeof resumeRequest>;

export const outcomeRequest = z.object({
  attempt_id: attemptId,
  status: endStatus,
  result: z.string().nullish(),
  error: z.string().nullish(),
});

export const taskRequest = z.object({ task_id: id.or(z.int().transform(String)), status: endStatus });

export const sessionRequest = z.strictObject({
  agent: agentName,
  session_id: id.or(z.int().transform(String)),
  note: typed("Why. For a stop, the agent is told."),
});
