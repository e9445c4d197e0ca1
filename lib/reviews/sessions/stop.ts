import { and, desc, eq, or, sql } from "drizzle-orm";
import type { z } from "zod";
import { grants, reviews, stops } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Caller } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { MAX_PAGE_SIZE } from "@/lib/base/limits";
import { authorize, can } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { refOf, SYSTEM } from "@/lib/base/system-actors";
import { endGrants } from "@/lib/grants/end";
import type { Stop, StoppedSession } from "@/lib/grants/types";
import { maskId, maskText } from "@/lib/masking/mask";
import { MASK } from "@/lib/masking/types";
import { secretsOf } from "@/lib/reviews/core/masked-copies";
import { shownId } from "@/lib/reviews/core/present";
import { findStop, rejectionByStop, stopOf } from "@/lib/reviews/core/stops";
import { changeReview } from "@/lib/reviews/core/transition";
import { isAgent } from "@/lib/reviews/post/admit";
import { sessionRequest } from "@/lib/reviews/requests";
import { actionFor } from "@/lib/reviews/resume/continuation";
import { underAgentLock } from "@/lib/reviews/store/agent-lock";
import { loadReview } from "@/lib/reviews/store/read-review";
import { visibleReview, visibleTo } from "@/lib/reviews/store/visible";

export interface SessionState {
  agent: string;
  session_id: string;
  stop: Stop | null;
}

const ofSession = (agent: string, sessionId: string) => and(eq(reviews.sessionId, sessionId), eq(reviews.agent, agent));

type Request = z.input<typeof sessionRequest>;

const MAX_SEARCHED = 200;

/** The note goes into the audit, so it is masked for the secrets of the session's latest reviews. */
async function maskNote(agent: string, sessionId: string, note: string): Promise<string> {
  const { db } = runtime();
  const latest = await db
    .select({ id: reviews.id, maskedPaths: reviews.maskedPaths })
    .from(reviews)
    .where(ofSession(agent, sessionId))
    .orderBy(desc(reviews.number))
    .limit(MAX_SEARCHED);
  const secrets = new Set<string>();
  for (const { id } of latest.filter(({ maskedPaths }) => maskedPaths.length)) {
    for (const secret of await secretsOf(db, await loadReview(db, SYSTEM, id))) secrets.add(secret);
  }
  return maskText(note, [...secrets]);
}

/** An operator reaches a session through one of its reviews. A manager can also stop one that has not asked anything yet. */
async function readRequest(user: Caller, input: Request) {
  authorize(user, "review.decide");
  const { agent, session_id, note } = parseInput(sessionRequest, input);
  const { db } = runtime();
  const [seen] = await db
    .select()
    .from(reviews)
    .where(and(ofSession(agent, session_id), visibleTo(user)))
    .limit(1);
  if (!seen && session_id.includes(MASK)) {
    throw new Refusal("invalid_request", "This session id is masked. Stop or start the run from one of its reviews.");
  }
  if (!seen && !(can(user, "review.read_all") && (await isAgent(db, agent)))) {
    throw new Refusal("not_found", "There is no such session, or it is not yours to see.");
  }
  const shown = seen ? shownId(seen, session_id) : maskId(session_id);
  return {
    agent,
    session_id,
    audited: { agent, session_id: shown, note: note && (await maskNote(agent, session_id, note)) },
  };
}

/** Names the session of a review, whose id the reader may only know masked. */
export async function sessionOf(user: Caller, reviewId: string): Promise<Pick<Request, "agent" | "session_id">> {
  const [row] = await runtime().db.select().from(reviews).where(visibleReview(user, reviewId));
  if (!row?.sessionId) throw new Refusal("not_found", "There is no such session, or it is not yours to see.");
  return { agent: row.agent, session_id: row.sessionId };
}

/** In every queue, since a rejection runs nothing. That includes a call that was approved and has not been collected. */
async function rejectWaiting(user: Caller, agent: string, sessionId: string, stop: Stop): Promise<number> {
  const open = await runtime()
    .db.select({ id: reviews.id })
    .from(reviews)
    .where(and(ofSession(agent, sessionId), or(eq(reviews.status, "pending"), eq(reviews.status, "decided"))))
    .orderBy(reviews.number);
  let rejected = 0;
  for (const { id } of open) {
    const { row } = await changeReview(SYSTEM, id, (review) => {
      const waits =
        review.row.status === "pending" || (review.row.status === "decided" && actionFor(review.row, agent) === "run");
      return waits ? rejectionByStop(review, stop, user) : null;
    });
    if (row.decision?.stopped_by) rejected++;
  }
  return rejected;
}

/** The stop is stored first, and a resume checks it too. So if this is cut short, nothing runs, and `finishStops` does the rest. */
export async function stopSession(user: Caller, input: Request): Promise<SessionState & { rejected: number }> {
  const { agent, session_id, audited } = await readRequest(user, input);
  const stop = await underAgentLock(agent, async (tx, now) => {
    const standing = await findStop(tx, agent, session_id);
    if (standing) return standing;
    const [by, { note }] = [refOf(user), audited];
    await tx
      .insert(stops)
      .values({ agent, sessionId: session_id, shownSessionId: audited.session_id, by, at: now, note });
    await recordAudit(tx, user, { action: "session.stopped", data: audited });
    await endGrants(tx, user, and(eq(grants.agent, agent), eq(grants.sessionId, session_id)), "stopped");
    return { by, at: now.toISOString(), note };
  });
  return { agent, session_id, stop, rejected: await rejectWaiting(user, agent, session_id, stop) };
}

/** What the stop rejected or ended stays so. */
export async function startSession(user: Caller, input: Request): Promise<SessionState> {
  const { agent, session_id, audited } = await readRequest(user, input);
  await runtime().db.transaction(async (tx) => {
    const lifted = await tx.delete(stops).where(stopOf(agent, session_id)).returning({ agent: stops.agent });
    if (lifted.length) await recordAudit(tx, user, { action: "session.started", data: audited });
  });
  return { agent, session_id, stop: null };
}

/** The latest of the stopped sessions that the user can reach. */
export async function listStopped(user: Caller): Promise<StoppedSession[]> {
  authorize(user, "review.follow");
  const inQueues = visibleTo(user);
  const latest = sql<string | null>`(
    select id from reviews where session_id = stops.session_id and agent = stops.agent and ${inQueues ?? sql`true`}
    order by number desc limit 1)`;
  const rows = await runtime()
    .db.select({ stop: stops, review_id: latest })
    .from(stops)
    .where(inQueues && sql`${latest} is not null`)
    .orderBy(desc(stops.at))
    .limit(MAX_PAGE_SIZE);
  return rows.map(({ stop: { agent, shownSessionId, by, at, note }, review_id }) => ({
    agent,
    session_id: shownSessionId,
    review_id,
    by,
    at: at.toISOString(),
    note,
  }));
}
