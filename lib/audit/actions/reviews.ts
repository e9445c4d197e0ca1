import { z } from "zod";
import { DECISION_TYPES, KINDS, ROLES, STATUSES } from "@/db/types";
import type { RefusalCode } from "@/lib/base/errors";
import { count, type EventOf, flag, level, passkey, text, word } from "./shapes";

function isJson(value: string): boolean {
  try {
    JSON.parse(value);
    return true;
  } catch {
    return false;
  }
}

const side = text.refine(isJson).nullable();
const changes = z.object({ pointer: text, before: side, after: side }).array();
const stale = z.object({ field: text, was: text.nullable(), now: text.nullable() }).array();
const status = z.enum(STATUSES);
/** Stored as `channel`, which is part of the signed history. */
const via = z.enum(["web", "api", "slack"]);
const note = text.nullable();

/** What was seen and what was done. Secrets are masked in all of it. */
const decision = z.object({
  /** The version that the actor saw. */
  version: count,
  checksum: text,
  title: text,
  summary: z.object({ text, source: z.enum(["template", "model"]), model: text.nullable() }),
  /** Only if the call had one, and the actor was shown it. `outdated` means that it describes other arguments than were decided. */
  preview: z.object({ text, outdated: flag }).optional(),
  /** Of the arguments that were shown. */
  seen_arguments_digest: text.nullable(),
  /** Of the arguments as decided. */
  arguments_digest: text.nullable(),
  changes,
  note,
  context: text.nullable(),
  answer: text.nullable(),
  option: z.object({ id: text, label: text }).nullable(),
  to_agent: text.nullable(),
  risk: level,
  confirmed: flag,
  /** The passkey that signed this very decision, if one did. */
  passkey: passkey.optional(),
  /** One of many that were decided with one click. */
  bulk: flag,
  queue: text,
  role: z.enum(ROLES).nullable(),
  channel: via.nullable(),
  /** For an approval or an edit by a person. The review stays pending while `have` is less than `needed`. */
  approvals: z.object({ have: count, needed: count }).nullable(),
  /** The queue that took an edit over. */
  moved_to: text.nullable(),
  rule: text.nullable(),
  policy_version: count.nullable(),
  /** The grant that made the decision, with the address of its giver, and the grant that was given with it. */
  grant: z.object({ id: text, by: text }).optional(),
  granted: z.object({ id: text, until: text, calls: count, vary: text.array() }).optional(),
  /** The address of whoever stopped the session, if that is why it was rejected. */
  stopped_by: text.optional(),
});
export type DecisionData = z.output<typeof decision>;

/** Which model wrote something, and from what. */
const modelWork = z.object({ model: text, prompt: text, prompt_version: count, trimmed: flag });
export type ModelWork = z.output<typeof modelWork>;

export const REVIEW_EVENTS = {
  "review.created": z.object({
    kind: z.enum(KINDS),
    risk: level,
    priority: level,
    queue: text,
    deadline: text,
    checksum: text,
    arguments_digest: text.nullable(),
    degraded: flag,
    rule: text.nullable(),
    policy_version: count.nullable(),
    approvals_needed: count,
    /** The allow rules whose limits had no room for the call. */
    limits: z.object({ rule: text, reason: text }).array().optional(),
  }),
  "review.drafted": modelWork.extend({ attempts: count, version: count, checksum: text, priority: level }),
  "review.draft_failed": z.object({ model: text, attempts: count, reason: text }),
  "review.draft_skipped": z.object({ reason: text }),
  "review.summarized": modelWork.extend({ version: count, summary_id: text }),
  "review.summary_requested": z.object({ version: count }),
  "review.approved": decision,
  "review.edited": decision,
  "review.rejected": decision,
  "review.answered": decision,
  "review.requeued": decision,
  "review.expired": z.object({ deadline: text, queue: text }),
  "review.escalated": z.object({ from: text, to: text, deadline: text, cause: z.enum(["deadline", "unreachable"]) }),
  "review.assigned": z.object({ to: text, was: text.nullable(), until: text }),
  "review.unassigned": z.object({ was: text }),
  "review.moved": z.object({ from: text, to: text, note }),
  "review.extended": z.object({ was_due: text, deadline: text, note }),
  "review.commented": z.object({ text }),
  /** If `was` is `pending`, one approval or an edit was taken back. `undone` leads back to the agent's proposal. */
  "review.revoked": z.object({
    was: status,
    decision: z.enum(DECISION_TYPES).nullable(),
    note,
    version: count,
    undone: changes.optional(),
    arguments_digest: text.nullish(),
    moved_to: text.optional(),
  }),
  "review.approval_voided": z.object({ stale }),
  "review.halt_lifted": z.object({ status, note }),
  "review.reopened": z.object({
    stale,
    version: count,
    /** If a restore is the cause: the status in the backup, and the mark that the review got. */
    restored: z.object({ was: status, note: text }).optional(),
    /** If handed-over work has come back: why. */
    uncollected: text.optional(),
    moved_to: text.optional(),
  }),
  "review.withdrawn": z.object({ was: status, reason: text.nullable() }),
  "review.revealed": z.object({ part: z.enum(["original", "payload", "arguments"]), channel: via }),
  /** `digest` is of what was released: the arguments of a run, else the payload. */
  "review.resumed": z.object({ action: z.enum(["run", "continue"]), digest: text, version: count }),
  "review.resume_refused": z.object({ code: word<RefusalCode>(), detail: text }),
  "review.abort_delivered": z.object({ status }),
  "review.outcome_unknown": z.object({ resumed_at: text }),
  "review.finished": z.object({ status: z.enum(["succeeded", "failed"]), settled: flag, note }),
  /** `retention` is the period that applied, in words, or null if an erasure purged it. */
  "review.purged": z.object({ retention: text.nullable(), erasure_id: text.optional() }),
};

/** In every row about a review, so that the row can be read without it. */
export const reviewSubject = z.object({ number: count, agent: text, tool: text.nullable() });

/** An event before its subject is added. */
export type ReviewEventBody = EventOf<typeof REVIEW_EVENTS>;

export type ReviewEvent = ReviewEventBody & { data: z.output<typeof reviewSubject> };
