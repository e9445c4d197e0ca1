// What Holdshort's own records say of the session that a review belongs to.
import { and, desc, eq, inArray, lt, ne, or, sql } from "drizzle-orm";
import { reviews } from "@/db/schema";
import type { UserActor } from "@/lib/base/actors";
import { runtime } from "@/lib/base/runtime";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { visibleTo } from "@/lib/reviews/store/visible";
import type { Repeat } from "@/lib/reviews/types";

const LISTED = 4;

/** Agents choose their own session ids, so a session is one agent's. */
const inSession = (user: UserActor, agent: string, sessionId: string) =>
  and(eq(reviews.sessionId, sessionId), eq(reviews.agent, agent), visibleTo(user));

export async function earlierInSession(user: UserActor, { agent, sessionId, number }: ReviewRow) {
  if (sessionId === null) return { total: 0, rows: [] };
  const { db } = runtime();
  const isEarlier = and(inSession(user, agent, sessionId), lt(reviews.number, number));
  const [total, rows] = await Promise.all([
    db.$count(reviews, isEarlier),
    db.select().from(reviews).where(isEarlier).orderBy(desc(reviews.number)).limit(LISTED),
  ]);
  return { total, rows: rows.reverse() };
}

/**
 * The same call is one with the same arguments as they stand now, or with the same proposal in any order of its keys.
 * A proposal that was edited did not run as it was proposed, so it counts by its arguments alone.
 */
export async function findRepeat(user: UserActor, row: ReviewRow, isEdited: boolean): Promise<Repeat | null> {
  const { id, agent, sessionId, tool, argumentsDigest, contentDigest, status } = row;
  if (status !== "pending" || sessionId === null || tool === null || argumentsDigest === null) return null;
  const sameProposal = and(eq(reviews.contentDigest, contentDigest), eq(reviews.version, 1));
  const [repeat] = await runtime()
    .db.select({ id: reviews.id, number: reviews.number, status: reviews.status, outcome: reviews.outcomeStatus })
    .from(reviews)
    .where(
      and(
        inSession(user, agent, sessionId),
        ne(reviews.id, id),
        eq(reviews.tool, tool),
        or(eq(reviews.argumentsDigest, argumentsDigest), isEdited ? undefined : sameProposal),
        inArray(reviews.status, ["pending", "decided", "resumed", "finished"]),
        // An answer lets the agent go on without the call.
        sql`${reviews.decisionType} is distinct from 'answer'`,
      ),
    )
    .orderBy(sql`${reviews.status} = 'pending'`, desc(reviews.number))
    .limit(1);
  return repeat ?? null;
}
