// When a grant passes a call. It is checked as the call arrives, and again when its agent resumes.
import { and, eq, gt, inArray, or, sql } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { DECIDED_BY_PERSON, grants, reviews } from "@/db/schema";
import type { Caller } from "@/lib/base/actors";
import { digest } from "@/lib/base/digest";
import { parseDuration } from "@/lib/base/duration";
import { mayDecideIn } from "@/lib/base/permissions";
import { SYSTEM } from "@/lib/base/system-actors";
import { endGrants, IN_FORCE } from "@/lib/grants/end";
import { likenessOf } from "@/lib/grants/likeness";
import type { Match } from "@/lib/policy/match";
import { readCircumstances } from "@/lib/reviews/store/circumstances";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { StaleField } from "@/lib/reviews/types";
import { parseObject } from "./arguments";
import { decisionTransition } from "./decision-transition";
import { giveWayFor } from "./give-way-for";
import { matchAgain } from "./reroute";
import type { Route } from "./route";
import type { Transition } from "./transition";

export type GrantRow = typeof grants.$inferSelect;
export type Routed = { route: Route; match: Match };

/** What a grant says of the calls that it passes. */
export type Terms = Pick<GrantRow, "rule" | "vary" | "callDigest" | "toolDigest">;

export const argumentsOf = ({ payload }: StoredReview) => parseObject(unmasked(payload.arguments));

export const routedNow = (db: Queryable, review: StoredReview): Promise<Routed> =>
  matchAgain(db, review, argumentsOf(review), []);

export const toolDigestOf = ({ row: { baseline }, payload }: StoredReview): string =>
  digest(JSON.stringify([baseline?.registered, baseline?.toolVersion ?? null, payload.inputSchema]));

/** Why this person could not give a grant for this call, as a clause. A grant passes only what its giver could approve alone. */
export function whyNotGrantable(
  { row }: StoredReview,
  { route, match }: Routed,
  giver: Caller | undefined,
): string | null {
  if (row.tool === null) return "it is not a tool call";
  if (row.sessionId === null) return "its agent named no session";
  if (row.requiresConfirmation || route.requiresConfirmation) return "it needs confirming";
  if (row.approvalsNeeded > 1 || route.approvalsNeeded > 1) return "it needs several approvals";
  if (!match.grantable) return "no rule permits a grant for it";
  if (!giver || ![row.queue, route.queue].every((queue) => mayDecideIn(giver, queue)))
    return "its giver may not decide in its queue";
  return giver.type === "user" && giver.email === row.requestedBy ? "the agent acts for its giver" : null;
}

export const isCovered = (terms: Terms, review: StoredReview, routed: Routed, giver: Caller | undefined): boolean =>
  routed.match.grantable?.name === terms.rule &&
  whyNotGrantable(review, routed, giver) === null &&
  toolDigestOf(review) === terms.toolDigest &&
  likenessOf(argumentsOf(review), terms.vary) === terms.callDigest;

async function giverOf(db: Queryable, { agent, giverId }: GrantRow) {
  return (await readCircumstances(db, { agent, tool: null, taskId: null, sessionId: null, userIds: [giverId] }))
    .users[0];
}

/** A rule whose ceiling has been lowered lowers the grants that were given under it. */
const isWithinCeiling = ({ createdAt }: GrantRow, { match }: Routed, now: Date) =>
  now.getTime() - createdAt.getTime() < (parseDuration(match.grantable?.grants?.for ?? "") ?? 0);

/** A person has rejected this very call in this session, and has not since given the grant with it. */
async function wasRejected(db: Queryable, { reviewId, createdAt }: GrantRow, { row }: StoredReview): Promise<boolean> {
  const sameCall = and(
    eq(reviews.agent, row.agent),
    eq(reviews.contentDigest, row.contentDigest),
    eq(reviews.sessionId, row.sessionId ?? ""),
  );
  const isOtherCall = sql`${reviews.contentDigest} <> (select content_digest from reviews as given where given.id = ${reviewId})`;
  const stands = or(gt(reviews.decidedAt, createdAt), isOtherCall);
  return (await db.$count(reviews, and(sql`status = 'rejected'`, sameCall, DECIDED_BY_PERSON, stands))) > 0;
}

function approvalBy(grant: GrantRow, review: StoredReview): Transition {
  const marks = { grant: { id: grant.id, by: grant.givenBy } };
  return {
    ...decisionTransition({ type: "policy", id: grant.id, name: grant.rule }, review, { type: "approve", marks }),
    async alongside(tx) {
      await tx
        .update(grants)
        .set({ used: sql`${grants.used} + 1` })
        .where(eq(grants.id, grant.id));
    },
  };
}

/** The grants in force for the agent, the session and the tool of a call, oldest first. */
export const grantsAround = (db: Queryable, { row }: StoredReview): Promise<GrantRow[]> =>
  db
    .select()
    .from(grants)
    .where(
      and(
        eq(grants.agent, row.agent),
        eq(grants.sessionId, row.sessionId ?? ""),
        eq(grants.tool, row.tool ?? ""),
        IN_FORCE,
      ),
    )
    .orderBy(grants.createdAt);

/** The approval of a pending call by the first of these grants that covers it. In a transaction, that grant stays locked. */
export async function approvalByGrant(
  db: Queryable,
  review: StoredReview,
  routed: Routed,
  among: GrantRow[],
): Promise<Transition | null> {
  for (const { id } of among.filter(({ used, calls }) => used < calls)) {
    const [grant] = await db
      .select()
      .from(grants)
      .where(and(eq(grants.id, id), IN_FORCE))
      .for("no key update");
    const most = Math.min(grant?.calls ?? 0, routed.match.grantable?.grants?.calls ?? 0);
    if (!grant || grant.used >= most || !isWithinCeiling(grant, routed, review.now)) continue;
    await giveWayFor(review);
    if (!isCovered(grant, review, routed, await giverOf(db, grant))) continue;
    if (!(await wasRejected(db, grant, review))) return approvalBy(grant, review);
  }
  return null;
}

/** An agent with no registry tells of a new version of its tool only by posting a call of it. */
export async function endIfToolChanged(tx: Transaction, review: StoredReview, among: GrantRow[]): Promise<void> {
  const stale = among.filter(({ toolDigest }) => toolDigest !== toolDigestOf(review)).map(({ id }) => id);
  if (stale.length) await endGrants(tx, SYSTEM, inArray(grants.id, stale), "tool_changed");
}

const ENDINGS = {
  revoked: "revoked",
  stopped: "ended by a stop of the run",
  access_lost: "ended with its giver's access",
  tool_changed: "ended by a change of the tool",
  rule_changed: "ended by a change of its rule",
  restored: "ended by a restore",
};

export const grantLost = (by: string, now: string): StaleField => ({ field: "grant", was: `given by ${by}`, now });

/** A call that a grant passed runs only while the grant lasts, and would still pass it. */
export async function faultsOfGrant(db: Queryable, review: StoredReview): Promise<StaleField[]> {
  const given = review.row.decision?.grant;
  if (!given) return [];
  const [grant] = await db.select().from(grants).where(eq(grants.id, given.id));
  if (!grant || grant.ending) return [grantLost(given.by.name, ENDINGS[grant?.ending ?? "revoked"])];
  if (grant.expiresAt <= review.now) return [grantLost(given.by.name, "expired")];
  const routed = await routedNow(db, review);
  const giver = await giverOf(db, grant);
  const holds = isCovered(grant, review, routed, giver) && isWithinCeiling(grant, routed, review.now);
  return holds ? [] : [grantLost(given.by.name, whyNotGrantable(review, routed, giver) ?? "no longer covers the call")];
}
