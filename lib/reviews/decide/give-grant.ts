import { randomUUID } from "node:crypto";
import { and, eq, ne, sql } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { grants, reviews } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Caller } from "@/lib/base/actors";
import { parseDuration } from "@/lib/base/duration";
import { isRefusal, Refusal, refuseFields } from "@/lib/base/errors";
import { refOf } from "@/lib/base/system-actors";
import { likenessOf } from "@/lib/grants/likeness";
import type { GrantOffer } from "@/lib/grants/types";
import { currentPolicy } from "@/lib/policy/current";
import {
  approvalByGrant,
  argumentsOf,
  grantsAround,
  routedNow,
  type Terms,
  toolDigestOf,
  whyNotGrantable,
} from "@/lib/reviews/core/grants";
import { findHalt } from "@/lib/reviews/core/halts";
import { shownId } from "@/lib/reviews/core/present";
import { findStop } from "@/lib/reviews/core/stops";
import { isOverdue } from "@/lib/reviews/core/time-out";
import { changeReview } from "@/lib/reviews/core/transition";
import type { GrantRequest } from "@/lib/reviews/requests";
import { lockAgent } from "@/lib/reviews/store/agent-lock";
import { later, type StoredReview } from "@/lib/reviews/store/read-review";
import { visibleTo } from "@/lib/reviews/store/visible";
import type { GrantTerms } from "@/lib/reviews/types";

/** What this user may grant with an approval of the review, or why nothing, as a clause. */
export async function grantOffer(db: Queryable, user: Caller, review: StoredReview): Promise<GrantOffer | string> {
  const permitsAny = review.row.tool !== null && (await currentPolicy(db)).rules.some((rule) => rule.grants);
  if (!permitsAny) return "no rule permits a grant for it";
  const routed = await routedNow(db, review);
  const { name = "", grants: ceiling } = routed.match.grantable ?? {};
  const fault = whyNotGrantable(review, routed, user);
  return ceiling && !fault ? { ...ceiling, rule: name, ms: parseDuration(ceiling.for) ?? 0 } : (fault ?? "");
}

export const termsFor = (review: StoredReview, rule: string, vary: string[]): Terms => ({
  rule,
  vary: [...new Set(vary)],
  callDigest: likenessOf(argumentsOf(review), vary),
  toolDigest: toolDigestOf(review),
});

const overCeiling = (field: string, most: string | number) =>
  refuseFields("invalid_request", "The grant is refused", [
    { pointer: `/grant/${field}`, detail: `The rule permits at most ${most}` },
  ]);

/** Checks a grant that comes with an approval. `store` writes it in the approval's transaction. */
export async function prepareGrant(db: Queryable, user: Caller, review: StoredReview, request: GrantRequest) {
  const offer = await grantOffer(db, user, review);
  if (typeof offer === "string") {
    throw refuseFields("decision_not_allowed", "The grant is refused", [
      { pointer: "/grant", detail: `This call takes no grant, since ${offer}` },
    ]);
  }
  const ms = parseDuration(request.for) ?? 0;
  if (ms > offer.ms) throw overCeiling("for", offer.for);
  if (request.calls > offer.calls) throw overCeiling("calls", offer.calls);

  const { row, now } = review;
  const [sessionId, tool, { agent }, { calls }] = [row.sessionId ?? "", row.tool ?? "", row, request];
  const terms = termsFor(review, offer.rule, request.vary);
  const [id, expiresAt] = [randomUUID(), later(now, ms)];
  const granted: GrantTerms = { id, until: expiresAt.toISOString(), calls, vary: terms.vary };

  async function store(tx: Transaction): Promise<void> {
    await lockAgent(tx, agent);
    if (await findStop(tx, agent, sessionId))
      throw new Refusal("conflict", "This run is stopped, so it takes no grant.");
    const shownSessionId = shownId(row, sessionId);
    const giver = { giverId: user.id, givenBy: refOf(user) };
    await tx.insert(grants).values({
      ...terms,
      ...giver,
      id,
      reviewId: row.id,
      agent,
      sessionId,
      shownSessionId,
      tool,
      calls,
      createdAt: now,
      expiresAt,
    });
    const { until, vary } = granted;
    const data = {
      grant_id: id,
      agent,
      session_id: shownSessionId,
      tool,
      from: row.number,
      rule: terms.rule,
      until,
      calls,
      vary,
    };
    await recordAudit(tx, user, { action: "grant.given", data });
  }
  return { granted, store };
}

const MAX_WAITING = 100;

/** The ids of the other calls of this tool that wait in the same session. */
export async function waitingBeside(db: Queryable, user: Caller, { row }: StoredReview): Promise<string[]> {
  const sameTool = and(
    eq(reviews.sessionId, row.sessionId ?? ""),
    eq(reviews.agent, row.agent),
    eq(reviews.tool, row.tool ?? ""),
  );
  const waiting = await db
    .select({ id: reviews.id })
    .from(reviews)
    .where(and(sameTool, sql`status = 'pending'`, ne(reviews.id, row.id), visibleTo(user)))
    .orderBy(reviews.number)
    .limit(MAX_WAITING);
  return waiting.map(({ id }) => id);
}

/** Nobody has edited, reopened or begun to approve it, and nothing halts it. */
export const isAsItArrived = async (db: Queryable, review: StoredReview): Promise<boolean> =>
  review.row.status === "pending" &&
  review.row.version === 1 &&
  review.row.approvals.length === 0 &&
  !isOverdue(review) &&
  (await findHalt(db, review.row)) === null;

/** Lets a new grant pass the waiting calls that its giver named. One that it does not cover goes on waiting. */
export async function passWaiting(user: Caller, grantId: string, ids: string[]): Promise<void> {
  for (const id of new Set(ids)) {
    await changeReview(user, id, async (review, db) => {
      const own = (await grantsAround(db, review)).filter((grant) => grant.id === grantId);
      if (own.length === 0 || !(await isAsItArrived(db, review))) return null;
      return approvalByGrant(db, review, await routedNow(db, review), own);
    }).catch((error) => {
      if (!isRefusal(error) || error.code !== "not_found") throw error;
    });
  }
}
