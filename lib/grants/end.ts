import { and, eq, inArray, isNull, notInArray, type SQL, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { grants, reviews, users } from "@/db/schema";
import type { GrantEnding } from "@/db/types";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { mayDecideIn } from "@/lib/base/permissions";
import { actorColumns, toUserActor } from "@/lib/credentials/user-actor";

/** It has not ended. One that is used up has not either, since a call that it passed may not have run yet. */
export const IN_FORCE = and(isNull(grants.ending), sql`${grants.expiresAt} > statement_timestamp()`);

/** Ends the grants that `which` picks, for good, in the transaction of the change that calls for it. */
export async function endGrants(tx: Transaction, by: Actor, which: SQL | undefined, cause: GrantEnding): Promise<void> {
  const from = sql<number>`(select number from reviews where id = grants.review_id)`.mapWith(Number);
  const ended = await tx.update(grants).set({ ending: cause }).where(and(IN_FORCE, which)).returning({
    grant_id: grants.id,
    agent: grants.agent,
    session_id: grants.shownSessionId,
    tool: grants.tool,
    givenBy: grants.givenBy,
    used: grants.used,
    from,
  });
  for (const { givenBy, ...grant } of ended) {
    await recordAudit(tx, by, {
      action: "grant.ended",
      data: { ...grant, cause, given_by: givenBy.name },
    });
  }
}

export const endGrantsOfTools = (tx: Transaction, by: Actor, agent: string, names: string[]): Promise<void> =>
  endGrants(tx, by, and(eq(grants.agent, agent), inArray(grants.tool, names)), "tool_changed");

/** Call it after a change to users or to queues, so that access which comes back brings no grant back. */
export async function endGrantsWithoutAccess(tx: Transaction, by: Actor): Promise<void> {
  const live = await tx
    .select({ id: grants.id, queue: reviews.queue, disabledAt: users.disabledAt, giver: actorColumns })
    .from(grants)
    .innerJoin(reviews, eq(reviews.id, grants.reviewId))
    .innerJoin(users, eq(users.id, grants.giverId))
    .where(IN_FORCE);
  const lost = live.filter(
    ({ queue, disabledAt, giver }) => disabledAt || !mayDecideIn(toUserActor(giver, "api"), queue),
  );
  if (lost.length)
    await endGrants(
      tx,
      by,
      inArray(
        grants.id,
        lost.map(({ id }) => id),
      ),
      "access_lost",
    );
}

/** `permitting` names the rules of a new policy that permit grants. */
export const endGrantsOfOtherRules = (tx: Transaction, by: Actor, permitting: string[]): Promise<void> =>
  endGrants(tx, by, notInArray(grants.rule, permitting), "rule_changed");
