import { eq } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { payloads, reviews } from "@/db/schema";
import type { Actor } from "@/lib/access/types";
import { recordAudit } from "@/lib/audit/record";
import type { ReviewEvent, ReviewEventBody } from "@/lib/audit/types";
import type { Refusal } from "@/lib/errors";
import { runtime } from "@/lib/runtime";
import { followUp } from "./follow-up";
import { shownId } from "./present";
import { found, type PayloadRow, type ReviewRow, type StoredReview, selectStored, visibleReview } from "./stored";
import { escalateIfUnreachable } from "./unreachable";
import { announce } from "./waiting";

/** One step in a review's life. A change cannot be written without the event that audits it. */
export interface Transition {
  by: Actor;
  event: ReviewEventBody;
  set?: Partial<Omit<ReviewRow, "id" | "number">>;
  setPayload?: Partial<PayloadRow>;
  /** Sees the review as this step leaves it, and may take a further one in the same transaction. */
  next?: (review: StoredReview) => Transition | null;
  /** Thrown after the commit, for a refusal that changes or records something. */
  thenRefuse?: Refusal;
}

/** A review after its transitions, and each step with the row that it left. */
export interface Applied {
  review: StoredReview;
  steps: [ReviewRow, Transition][];
}

/** What follows from a change, so that no transition has to remember it. */
export function implied(row: ReviewRow, { status, queue, decision, outcome }: Partial<ReviewRow>): Partial<ReviewRow> {
  return {
    // A draft applies only to a pending review, so whatever ends the wait ends the draft.
    ...(status && row.draft?.status === "pending" && { draft: { ...row.draft, status: "skipped" } }),
    ...((status || (queue && queue !== row.queue)) && { assigneeId: null, assigneeName: null, assignedUntil: null }),
    ...(decision !== undefined && {
      decisionType: decision?.type ?? null,
      decidedBy: decision && (decision.by.type === "user" ? decision.by.name : decision.by.type),
      decidedAt: decision && new Date(decision.at),
    }),
    ...(outcome && { outcomeStatus: outcome.status }),
  };
}

async function write(tx: Transaction, { row, payload, now }: StoredReview, step: Transition): Promise<StoredReview> {
  const { by, event, setPayload } = step;
  const set = step.set && { ...step.set, ...implied(row, step.set) };
  const data = { number: row.number, agent: row.agent, tool: row.tool, ...event.data };
  if (set) await tx.update(reviews).set(set).where(eq(reviews.id, row.id));
  if (setPayload) await tx.update(payloads).set(setPayload).where(eq(payloads.reviewId, row.id));
  await recordAudit(tx, by, { action: event.action, data } as ReviewEvent, row.id);
  if (row.status === "pending" && set?.status) await announce(tx, row.id);
  return { row: { ...row, ...set }, payload: { ...payload, ...setPayload }, now };
}

/** Writes a transition and the work that follows it in the caller's transaction, which must hold the review's lock. */
export async function applyTransition(tx: Transaction, start: StoredReview, first: Transition): Promise<Applied> {
  const steps: Applied["steps"] = [];
  let review = start;
  const take = async (step: Transition | null | undefined) => {
    if (!step) return;
    review = await write(tx, review, step);
    steps.push([review.row, step]);
    await take(step.next?.(review));
  };
  await take(first);
  const before = first.event.action === "review.created" ? null : start.row;
  if (!before || first.set) await take(await escalateIfUnreachable(tx, review));
  await followUp(tx, { before, after: review.row, events: steps.map(([, { event }]) => event) });
  return { review, steps };
}

/** Ids only: nothing that an agent or a person wrote in a payload or a note reaches the log. */
export function logTransition(row: ReviewRow, { by, event }: Transition): void {
  runtime().log.info(
    {
      review_id: row.id,
      checkpoint_id: shownId(row, row.checkpointId),
      agent: row.agent,
      correlation_id: shownId(row, row.correlationId),
      kind: row.kind,
      status: row.status,
      actor_type: by.type,
      actor_id: by.id,
    },
    event.action,
  );
}

/**
 * The only way in which a stored review changes. `step` sees the review under its lock, so of two competing
 * requests the second sees what the first did. It returns null to leave the review as it is.
 */
export async function changeReview(
  actor: Actor,
  id: string,
  step: (review: StoredReview, tx: Transaction) => Transition | null | Promise<Transition | null>,
): Promise<StoredReview> {
  const { review, steps } = await runtime().db.transaction(async (tx): Promise<Applied> => {
    // Both rows are locked: after waiting for a lock, PostgreSQL reads anew only the rows that it locks.
    const review = found(await selectStored(tx).where(visibleReview(actor, id)).for("no key update"));
    const transition = await step(review, tx);
    return transition ? applyTransition(tx, review, transition) : { review, steps: [] };
  });
  for (const taken of steps) logTransition(...taken);
  for (const [, { thenRefuse }] of steps) if (thenRefuse) throw thenRefuse;
  return review;
}
