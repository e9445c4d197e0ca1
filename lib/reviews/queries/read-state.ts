import { and, desc, eq, lt, ne, or, sql } from "drizzle-orm";
import { audit, payloads, reviews } from "@/db/schema";
import { presentAuditRow } from "@/lib/audit/present";
import type { UserActor } from "@/lib/base/actors";
import { authorize, can } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { traitsOf } from "@/lib/payloads/kinds";
import { approvalBy, checkApprovals } from "@/lib/reviews/core/approvals";
import { haltingPlace, halts, placesOf } from "@/lib/reviews/core/halts";
import { presentHead } from "@/lib/reviews/core/present";
import { findStop } from "@/lib/reviews/core/stops";
import { isOwnRequest, OWN_REQUEST } from "@/lib/reviews/decide/decide";
import { revocableBy } from "@/lib/reviews/decide/revoke";
import { databaseNow, found, type ReviewRow } from "@/lib/reviews/store/read-review";
import { shownDecision, shownOutcome } from "@/lib/reviews/store/secrets";
import { visibleReview, visibleTo } from "@/lib/reviews/store/visible";
import { isLiftable } from "@/lib/reviews/triage/lift";
import type { ReviewState } from "@/lib/reviews/types";
import { findRepeat } from "./read-run";

/** An agent that keeps being refused must not make the page grow without end. */
const LISTED_REFUSALS = 20;
const LISTED_HALTS = 20;

async function timelineOf(id: string): Promise<ReviewState["timeline"]> {
  const rowsWhere = (refusals: boolean) =>
    runtime()
      .db.select()
      .from(audit)
      .where(and(eq(audit.reviewId, id), sql`(${audit.action} = 'review.resume_refused') = ${refusals}`));
  const rows = await rowsWhere(false).unionAll(rowsWhere(true).orderBy(desc(audit.id)).limit(LISTED_REFUSALS));
  return rows.sort((a, b) => a.id - b.id).map(presentAuditRow);
}

async function rejectedBefore(user: UserActor, row: ReviewRow): Promise<ReviewState["rejected_before"]> {
  if (!traitsOf(row).runsTool) return null;
  const sameCall = and(eq(reviews.agent, row.agent), eq(reviews.contentDigest, row.contentDigest));
  const [earlier] = await runtime()
    .db.select({
      id: reviews.id,
      number: reviews.number,
      decision: reviews.decision,
      maskedDecision: reviews.maskedDecision,
    })
    .from(reviews)
    .where(and(sql`status = 'rejected'`, sameCall, lt(reviews.number, row.number), visibleTo(user)))
    .orderBy(desc(reviews.number))
    .limit(1);
  const decision = earlier && shownDecision(earlier);
  if (!decision) return null;
  const { by, at, note } = decision;
  return { id: earlier.id, number: earlier.number, by: (decision.stopped_by ?? by).name, at, note };
}

/** Of a review in someone else's queue, the user learns only the number to ask about. */
async function otherHalts(user: UserActor, row: ReviewRow): Promise<ReviewState["other_halts"]> {
  const isOpen = row.status === "pending" || row.status === "decided";
  if (!(traitsOf(row).runsTool ? isOpen : halts(row.kind, row))) return [];
  const id = sql<string | null>`case when ${visibleTo(user) ?? sql`true`} then ${reviews.id} end`;
  return runtime()
    .db.select({ id, number: reviews.number })
    .from(reviews)
    .where(and(or(...placesOf(row).map(haltingPlace)), ne(reviews.id, row.id)))
    .orderBy(reviews.number)
    .limit(LISTED_HALTS);
}

/** Told from the digests, so that the page's frequent reads need no payload. */
const isEdited = (row: ReviewRow, timeline: ReviewState["timeline"]): boolean =>
  timeline.some(({ action, data }) => action === "review.created" && data.arguments_digest !== row.argumentsDigest);

function abilities(user: UserActor, row: ReviewRow, edited: boolean): ReviewState["can"] {
  const decides = can(user, "review.decide");
  const offered = decides && row.status === "pending" ? row.allowedDecisions : [];
  const permitted = offered.filter((type) => !isOwnRequest(user, row, type));
  const decide = permitted.filter((type) => type !== "approve" || !approvalBy(user, row));
  const approvedAlready =
    decide.length < permitted.length ? "You have approved this. The next approval has to be someone else's." : null;
  return {
    decide,
    withheld: permitted.length < offered.length ? OWN_REQUEST : approvedAlready,
    revoke: decides ? revocableBy(user, row, edited) : null,
    lift: decides && isLiftable(row),
    settle: decides && row.outcome?.status === "unknown",
  };
}

type ProgressOf = (row: ReviewRow) => Promise<ReviewState["summary_progress"]>;

/** The page passes `summaryProgress`, since a review knows nothing of the model's work. */
export async function readState(user: UserActor, id: string, summaryProgress?: ProgressOf): Promise<ReviewState> {
  authorize(user, "review.read");
  const { db } = runtime();
  const { row, now, ...outcome } = found(
    await db
      .select({
        row: reviews,
        outcomeData: payloads.outcomeData,
        maskedOutcomeData: payloads.maskedOutcomeData,
        now: databaseNow,
      })
      .from(reviews)
      .innerJoin(payloads, eq(payloads.reviewId, reviews.id))
      .where(visibleReview(user, id)),
  );
  const [timeline, others, rejected, progress, approvals] = await Promise.all([
    timelineOf(row.id),
    otherHalts(user, row),
    rejectedBefore(user, row),
    summaryProgress?.(row) ?? null,
    checkApprovals(db, { row, now }),
  ]);
  const counted = { ...row, approvals: approvals.valid };
  const edited = isEdited(row, timeline);
  return {
    review: presentHead(user, counted, shownOutcome(outcome)),
    timeline,
    can: abilities(user, counted, edited),
    edited,
    void_approvals: approvals.faults,
    summary_progress: progress,
    other_halts: others,
    rejected_before: rejected,
    stop: await findStop(db, row.agent, row.sessionId),
    repeats: await findRepeat(user, row, edited),
    now: now.toISOString(),
  };
}
