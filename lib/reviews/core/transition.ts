import type { Queryable, Transaction } from "@/db/client";
import { auditRowOf, type NewAuditRow } from "@/lib/audit/record";
import type { ReviewEvent, ReviewEventBody } from "@/lib/audit/types";
import type { Actor } from "@/lib/base/actors";
import type { Refusal } from "@/lib/base/errors";
import { observations } from "@/lib/base/observations";
import { runtime } from "@/lib/base/runtime";
import { loadReview, type PayloadRow, type ReviewRow, type StoredReview } from "@/lib/reviews/store/read-review";
import { updateReview } from "@/lib/reviews/store/write-review";
import { countedAs } from "@/lib/reviews/types";
import { shownId } from "./present";
import { changeOfStanding, standingOf } from "./standing";
import { reopenIfUncollected } from "./uncollected";
import { escalateIfUnreachable } from "./unreachable";
import { announce } from "./waiting";

/** One step in a review's life. A change cannot be written without the event that audits it. */
export interface Transition {
  by: Actor;
  event: ReviewEventBody;
  set?: Partial<Omit<ReviewRow, "id" | "number">>;
  setPayload?: Partial<PayloadRow>;
  /** Sees the review as this step leaves it, and may take a further one in the same write. */
  next?: (review: StoredReview) => Transition | null;
  /** Writes to other tables, which are stored with this step or not at all. It makes the change a transaction. */
  alongside?: (tx: Transaction) => Promise<void>;
  /** Thrown after the commit, for a refusal that changes or records something. */
  thenRefuse?: Refusal;
}

/** A review after its transitions, and each step with the row that it left. */
export interface Applied {
  review: StoredReview;
  steps: [ReviewRow, Transition][];
}

/** What follows from a change, so that no transition has to remember it. */
function implied(row: ReviewRow, { status, queue, decision, outcome }: Partial<ReviewRow>): Partial<ReviewRow> {
  return {
    // A draft applies only to a pending review, so whatever ends the wait ends the draft.
    ...(status && row.draft?.status === "pending" && { draft: { ...row.draft, status: "skipped" } }),
    ...((status || (queue && queue !== row.queue)) && { assigneeId: null, assigneeName: null, assignedUntil: null }),
    ...(decision !== undefined && {
      decisionType: decision && countedAs(decision),
      decidedBy: decision && (decision.by.type === "user" ? decision.by.name : decision.by.type),
      decidedAt: decision && new Date(decision.at),
    }),
    ...(outcome && { outcomeStatus: outcome.status }),
  };
}

/** Takes a transition and those that it leads to, in memory. */
export function advance({ review, steps }: Applied, step: Transition | null | undefined): Applied {
  if (!step) return { review, steps };
  const row = step.set ? { ...review.row, ...step.set, ...implied(review.row, step.set) } : review.row;
  const after = { row, payload: { ...review.payload, ...step.setPayload }, now: review.now };
  return advance({ review: after, steps: [...steps, [row, step]] }, step.next?.(after));
}

export function auditRowFor([row, { by, event }]: Applied["steps"][number]): NewAuditRow {
  const data = { number: row.number, agent: row.agent, tool: row.tool, ...event.data };
  return auditRowOf(by, { action: event.action, data } as ReviewEvent, row.id);
}

/** No change leaves a review with an agent that cannot collect it, or in a queue that cannot decide it. */
async function keepFromStranding(db: Queryable, was: ReviewRow, taken: Applied): Promise<Applied> {
  const held = was.status === "pending" ? advance(taken, await reopenIfUncollected(db, taken.review)) : taken;
  return advance(held, await escalateIfUnreachable(db, held.review));
}

type Write = (db: Queryable, review: StoredReview, events: NewAuditRow[]) => Promise<boolean>;

/**
 * Stores a transition with its audit rows in one statement, or returns null if `write` finds that another request got
 * there first, or if the transition needs a transaction and `db` is none. Notifications and model work follow from those rows later.
 */
export async function applyTransition(
  db: Queryable,
  start: StoredReview,
  first: Transition,
  write: Write,
): Promise<Applied | null> {
  const before = first.event.action === "review.created" ? null : start.row;
  const taken = advance({ review: start, steps: [] }, first);
  const applied = !before || first.set ? await keepFromStranding(db, start.row, taken) : taken;
  const { review, steps } = applied;
  const after = standingOf(review.row);
  const events = steps.map((step, index) => ({
    ...auditRowFor(step),
    standing: index < steps.length - 1 ? after : changeOfStanding(before, after),
  }));
  const further = steps.flatMap(([, { alongside }]) => alongside ?? []);
  if (further.length > 0 && db === runtime().db) return null;
  if (!(await write(db, review, events))) return null;
  for (const alongside of further) await alongside(db as Transaction);
  return applied;
}

/** Ids only: nothing that an agent or a person wrote in a payload or a note reaches the log. */
export function logTransition(row: ReviewRow, { by, event }: Transition): void {
  observations().emit("transition", { action: event.action, actorType: by.type, review: row });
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
 * Changes one stored review, with its audit rows. What `step` returns is stored only if the review is still as `step`
 * saw it. If not, `step` is asked again under the review's lock, so of two competing requests the second sees what
 * the first did. So `step` must only read. It returns null to leave the review as it is.
 */
export async function changeReview(
  actor: Actor,
  id: string,
  step: (review: StoredReview, db: Queryable) => Transition | null | Promise<Transition | null>,
): Promise<StoredReview> {
  async function attempt(db: Queryable, lock: boolean) {
    const read = await loadReview(db, actor, id, { lock });
    const transition = await step(read, db);
    if (!transition) return { was: read.row.status, review: read, steps: [] };
    const applied = await applyTransition(db, read, transition, (on, after, events) =>
      updateReview(on, read, after, events),
    );
    return applied && { was: read.row.status, ...applied };
  }
  const { db } = runtime();
  const result = (await attempt(db, false)) ?? (await db.transaction((tx) => attempt(tx, true)));
  if (!result) throw new Error(`Review ${id} changed under its lock.`);

  const { review, steps, was } = result;
  if (was === "pending" && review.row.status !== "pending") announce(review.row.id);
  for (const taken of steps) logTransition(...taken);
  for (const [, { thenRefuse }] of steps) if (thenRefuse) throw thenRefuse;
  return review;
}
