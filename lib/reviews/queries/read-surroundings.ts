import { and, desc, eq, inArray, ne, sql } from "drizzle-orm";
import { DECIDED_BY_PERSON, reviews } from "@/db/schema";
import type { UserActor } from "@/lib/base/actors";
import { giveWay, isLarge } from "@/lib/base/give-way";
import { authorize, can } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { currentPolicy } from "@/lib/policy/current";
import { whoMayDecide } from "@/lib/policy/deciders";
import { presentHead } from "@/lib/reviews/core/present";
import { found, type ReviewRow } from "@/lib/reviews/store/read-review";
import { visibleReview, visibleTo } from "@/lib/reviews/store/visible";
import { queuesOpenTo } from "@/lib/reviews/triage/move";
import type { ReviewHead, Surroundings } from "@/lib/reviews/types";
import { earlierInSession } from "./read-run";

const PRECEDENTS = 20;
const TURN = 50;

/** Only what people decided, since a rule's decisions say nothing about anyone's judgement. */
async function precedentOf(user: UserActor, { id, agent, tool }: ReviewRow): Promise<ReviewRow[]> {
  if (tool === null) return [];
  const { db } = runtime();
  const isPrecedent = and(
    eq(reviews.tool, tool),
    eq(reviews.agent, agent),
    DECIDED_BY_PERSON,
    ne(reviews.id, id),
    visibleTo(user),
  );
  const latest = await db
    .select({ id: reviews.id, length: sql<number>`octet_length(${reviews.decision})` })
    .from(reviews)
    .where(isPrecedent)
    .orderBy(desc(reviews.number))
    .limit(PRECEDENTS);
  const read = (ids: string[]) =>
    db
      .select()
      .from(reviews)
      .where(and(inArray(reviews.id, ids), visibleTo(user)));
  // The changes of one edit can take megabytes, so each such decision is read by itself.
  const rows = await read(latest.filter(({ length }) => !isLarge(length)).map((each) => each.id));
  for (const large of latest.filter(({ length }) => isLarge(length))) {
    await giveWay(large.length);
    rows.push(...(await read([large.id])));
  }
  return rows.sort((one, other) => other.number - one.number);
}

/** A related review's row does not show what an edit changed. */
function presentRelated(user: UserActor, row: ReviewRow): ReviewHead {
  const head = presentHead(user, row);
  return { ...head, decision: head.decision && { ...head.decision, changes: [] } };
}

function turnOf(user: UserActor, { agent, groupId, sessionId }: ReviewRow) {
  if (groupId === null) return [];
  const sameSession = sessionId === null ? sql`session_id is null` : eq(reviews.sessionId, sessionId);
  return runtime()
    .db.select()
    .from(reviews)
    .where(and(eq(reviews.groupId, groupId), eq(reviews.agent, agent), sameSession, visibleTo(user)))
    .orderBy(reviews.number)
    .limit(TURN);
}

export async function readSurroundings(user: UserActor, id: string): Promise<Surroundings> {
  authorize(user, "review.follow");
  const { db } = runtime();
  const row = found(await db.select().from(reviews).where(visibleReview(user, id)));
  const mayAct = row.status === "pending" && can(user, "review.decide");
  const [precedent, turn, earlier, people, policy] = await Promise.all([
    precedentOf(user, row),
    turnOf(user, row),
    earlierInSession(user, row),
    mayAct ? whoMayDecide(db, row.queue) : [],
    currentPolicy(db),
  ]);
  return {
    precedent: precedent.map((each) => presentRelated(user, each)),
    turn: turn.map((each) => presentRelated(user, each)),
    earlier: { total: earlier.total, latest: earlier.rows.map((each) => presentRelated(user, each)) },
    assignable: people.map(({ id, email, name }) => ({ id, email, name })),
    queues: mayAct ? queuesOpenTo(user, row, policy.queues) : [],
  };
}
