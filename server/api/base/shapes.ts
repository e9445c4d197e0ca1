import { z } from "zod";
import {
  ACTOR_TYPES,
  DECISION_TYPES,
  EFFECTS,
  KINDS,
  LEVELS,
  OUTCOME_STATUSES,
  STATUSES,
  TIMEOUT_PATHS,
} from "@/lib/reviews/types";

// The replies, for the OpenAPI document. A test holds real replies against it.

export const time = z.iso.datetime();
const text = z.string().nullable();
export const jsonObject = z.record(z.string(), z.unknown());

export const actor = z
  .object({ type: z.enum(ACTOR_TYPES), id: text, name: z.string().describe("For a user, the email address.") })
  .meta({ id: "Actor" });

export const issue = z.object({ pointer: z.string().describe("RFC 6901."), detail: z.string() }).meta({ id: "Issue" });

const toolCall = z.object({ name: z.string(), arguments: jsonObject }).meta({ id: "ToolCall" });

const change = z.object({ pointer: z.string(), before: text, after: text }).meta({
  id: "Change",
  description: "Both sides are JSON text with secrets masked, or null where the field is absent.",
});

const decision = z
  .object({
    type: z.enum(DECISION_TYPES),
    by: actor,
    at: time,
    note: text,
    context: text,
    answer: text,
    option: text,
    to_agent: text,
    changes: z.array(change),
    edited_by: actor
      .optional()
      .describe("On an approval of arguments that were edited before it: who last edited them."),
    grant: z
      .object({ id: z.uuid(), by: actor })
      .optional()
      .describe("The grant that made this decision, and who gave it."),
    granted: z
      .object({ id: z.uuid(), until: time, calls: z.int(), vary: z.array(z.string()) })
      .optional()
      .describe("The grant that was given with this approval."),
    stopped_by: actor.optional().describe("On a rejection that comes from a stop of the session: who stopped it."),
  })
  .meta({ id: "Decision" });

const outcome = z
  .object({
    status: z.enum(OUTCOME_STATUSES),
    by: actor,
    at: time,
    result: z.unknown(),
    error: z.unknown(),
    note: text,
  })
  .meta({ id: "Outcome" });

const reopening = z
  .object({
    reason: z.enum(["revoked", "stale", "restored", "uncollected"]),
    by: actor,
    at: time,
    restored_at: time.nullable().describe("Set for good by a restore, after which the review may already have run."),
    note: text,
    stale: z.array(z.object({ field: z.string(), was: text, now: text })),
  })
  .meta({ id: "Reopening" });

const reviewFields = {
  id: z.uuid(),
  number: z.int(),
  url: z.string().describe("The review's page."),
  kind: z.enum(KINDS),
  status: z.enum(STATUSES),
  version: z.int().describe("Raised by every edit and reopening. A decision names the version that it is about."),
  agent: z.string().describe("The agent whose key posted it."),
  to_agent: text.describe("The receiver that a snapshot asked for."),
  handed_to: text.describe("The agent that the decision is addressed to. If null, the sender resumes."),
  session_id: text,
  task_id: text,
  correlation_id: z.string().describe("Generated if none was posted."),
  group_id: text,
  requested_by: text,
  risk: z.enum(LEVELS).describe("The harm if the decision is wrong."),
  priority: z.enum(LEVELS).describe("The cost of delay."),
  queue: z.string(),
  policy: z.object({
    version: z.int().nullable(),
    rule: text.describe("The rule that caught the review, if one did."),
    effect: z.enum(EFFECTS),
    reason: text.describe("Why, in words. Only for users."),
    unchecked: z.array(z.string()).optional().describe("The rules whose conditions could not be evaluated, if any."),
    limits: z
      .array(z.object({ rule: z.string(), reason: z.string() }))
      .optional()
      .describe("The allow rules whose limits had no room for the call. Only for users."),
    guided: z.array(z.string()).optional().describe("The rules whose guidance goes with the review, if any."),
  }),
  escalated: z.boolean(),
  assignee: z
    .object({ ...actor.shape, until: time })
    .nullable()
    .describe("Who is working on it, until that lapses."),
  created_at: time,
  deadline: time,
  on_timeout: z.enum(TIMEOUT_PATHS),
  escalates_to: text.describe("The queue that it moves to at the deadline, if any."),
  default_option: text,
  agent_last_seen_at: time.nullable(),
  resumed_at: time.nullable(),
  purged_at: time.nullable(),
  allowed_decisions: z.array(z.enum(DECISION_TYPES)),
  options: z.array(z.object({ id: z.string(), label: z.string() })).describe("The alternatives for `answer`."),
  requires_confirmation: z.boolean(),
  confirm_with: z.enum(["passkey"]).nullable().describe("With `passkey`, a token can only reject it."),
  approvals: z.object({ needed: z.int(), by: z.array(actor) }),
  halting: z
    .boolean()
    .describe("It halts its task or session, until a person requeues or answers it, or lifts the halt."),
  title: z.string(),
  summary: z.object({
    text: z.string(),
    source: z.enum(["template", "model"]),
    model: text,
    id: z.string().optional().describe("Only on a model's summary. A decision can name it as `summary_id`."),
    parts: z.record(z.enum(["asked", "why", "will_happen", "undo", "check"]), z.string()).optional(),
    trimmed: z.boolean().optional().describe("Some of the context was left out of the prompt."),
    prompt_cut: z.boolean().optional().describe("The model's server seems to have dropped a part of the prompt."),
    unverified_concerns: z
      .int()
      .optional()
      .describe("How many concerns were left out, since they failed their checks."),
    concerns: z
      .object({
        text: z.string(),
        source: z.object({
          in: z.enum(["guidance", "call", "messages", "calls", "payload"]),
          index: z.int().optional(),
          name: z.string().optional(),
        }),
        excerpt: z
          .array(z.string())
          .length(3)
          .describe("The text before the quotation, the quotation, and the text after it."),
      })
      .array()
      .optional()
      .describe("What the model thinks that a person should look at. An empty list clears nothing."),
  }),
  draft: z
    .object({ status: z.enum(["pending", "done", "failed", "skipped"]), model: text, attempts: z.int() })
    .nullable()
    .describe("Only for raw context."),
  tool_call: toolCall.nullable().describe("What would run now, edits included."),
  checksum: z.string().describe("`sha256:` and the hex digest of the bytes at `/reviews/{id}/payload`."),
  masked_paths: z.array(z.string()).describe("Pointers into this object to the values that users see masked."),
  degraded: z.boolean().describe("The handoff broke its format, and was kept for a person all the same."),
  warnings: z.array(issue),
  decision: decision.nullable(),
  reopening: reopening.nullable(),
  withdrawal_reason: text,
  outcome: outcome.nullable(),
  resume_token: z.string().optional().describe("Only for agents, each of which gets its own."),
};

export const listedReview = z.object(reviewFields).meta({ id: "ListedReview" });

export const review = z
  .object({
    ...reviewFields,
    payload: jsonObject.nullable().describe("The proposal, normalised, without `state`. Null once it is purged."),
  })
  .meta({ id: "Review" });

const minimalReview = z
  .object(review.shape)
  .pick({
    id: true,
    number: true,
    url: true,
    kind: true,
    status: true,
    version: true,
    agent: true,
    handed_to: true,
    session_id: true,
    task_id: true,
    correlation_id: true,
    group_id: true,
    risk: true,
    priority: true,
    deadline: true,
    title: true,
    tool_call: true,
    checksum: true,
    degraded: true,
    warnings: true,
    decision: true,
    outcome: true,
    resume_token: true,
  })
  .extend({ payload: review.shape.payload.optional().describe("Only after the first version.") })
  .meta({ id: "MinimalReview", description: "For `Prefer: return=minimal`." });

export const preferredReview = z.union([review, minimalReview]);

const plan = z
  .object({
    acknowledgment: z.string(),
    staleness_check: z.object({ is_stale: z.boolean(), stale_fields: z.array(z.string()), remediation: z.string() }),
    resume_action: z.string(),
    tool_call: z.object({ name: text, arguments: jsonObject }),
    new_escalation_needed: z.boolean(),
    escalation_reason: text,
    rollback_summary: z.string().optional().describe("Only on abort."),
  })
  .meta({ id: "Plan" });

const released = z.object({
  action: z.enum(["run", "continue", "abort"]),
  tool_call: toolCall.optional().describe("Only with `run`. Run exactly this, once."),
  handed_to: z.string().optional().describe("The other agent that goes on."),
  message: z.string().describe("Tells the agent's model what happened."),
  plan: plan.optional().describe("Left out of a minimal reply."),
  prompt: z
    .string()
    .optional()
    .describe("The filled resume prompt, for the agent's own model. Left out of a minimal reply."),
  state: z.unknown().describe("As posted."),
});

export const continuation = released.extend({ review: preferredReview }).meta({ id: "Continuation" });

const claim = { continuation: released.describe("The post has claimed the call, as a resume would have.") };
export const postedReview = z.union([
  review,
  minimalReview,
  z.object({ ...review.shape, ...claim }),
  z.object({ ...minimalReview.shape, ...claim }),
]);

export const tool = z
  .object({
    name: z.string(),
    version: text,
    description: text,
    input_schema: z.unknown(),
    risk: z.enum(LEVELS).nullable(),
    read_only_hint: z.boolean().describe("The tool's own claim that it changes nothing."),
  })
  .meta({ id: "Tool" });

export const auditRow = z
  .object({ id: z.int(), at: time, action: z.string(), actor, review_id: z.uuid().nullable(), data: jsonObject })
  .meta({ id: "AuditRow" });

export const problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe("Stable. Branch on this."),
    detail: z.string(),
    errors: z.array(issue).optional(),
    stale_fields: z.array(z.string()).optional(),
    halted_by: z.uuid().optional().describe("The review that halts the task."),
    review: review.optional().describe("The review that a conflict is about."),
  })
  .meta({ id: "Problem" });

/** A list that is short enough to be given whole. */
export const listOf = (item: z.ZodType) => z.object({ items: z.array(item) });

export const pageOf = (item: z.ZodType) => z.object({ items: z.array(item), next_cursor: text });

export const content = (schema: z.ZodType, description: string) => ({
  description,
  content: { "application/json": { schema } },
});

export const body = (schema: z.ZodType, required = true) => ({ required, content: { "application/json": { schema } } });

export const params = z.object({ id: z.uuid().describe("The review's id.") });
