import { and, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { reviews } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { can } from "@/lib/base/permissions";

/** Which reviews an actor sees: those of an agent, those in some queues, or with neither, all. */
export interface Scope {
  agent?: string;
  queues?: string[];
}

/** The one rule for who sees which reviews. The rest of this file spells a scope as SQL. */
export function scopeOf(actor: Actor): Scope {
  if (actor.type === "agent") return { agent: actor.name };
  return actor.type === "user" && !can(actor, "review.read_all") ? { queues: actor.queues } : {};
}

/** What the policy decided by itself is in `default` only for want of a queue, and is not every operator's to read. */
export const FOR_OPERATORS = "(queued or decided_by is distinct from 'policy')";

export function visibleTo(actor: Actor): SQL | undefined {
  const { agent, queues } = scopeOf(actor);
  if (agent !== undefined) return or(eq(reviews.agent, agent), eq(reviews.handedTo, agent));
  return queues && and(inArray(reviews.queue, queues), sql.raw(FOR_OPERATORS));
}

/** The same for a batched read, in which each `item` has the scope of its own request, and `stored` is its review. */
export const IN_SCOPE = `(item.agent is null or item.agent in (stored.agent, stored.handed_to))
  and (item.queues is null or (stored.queue = any (item.queues) and ${FOR_OPERATORS}))`;

export const isId = (text: string): boolean => z.regexes.guid.test(text);

/** Picks one review. To an actor who may not see it, it does not exist. */
export function visibleReview(actor: Actor, id: string): SQL {
  return (isId(id) && and(eq(reviews.id, id), visibleTo(actor))) || sql`false`;
}

/** The rule for an agent, for a review that has been read already. */
export const belongsTo = (agent: string, review: { agent: string; handedTo: string | null }): boolean =>
  agent === review.agent || agent === review.handedTo;

/** The actor as they read history and insights: a lead reads those of the queues that they lead, and of no others. */
export const asHistoryReader = (actor: Actor): Actor =>
  actor.type === "user" ? { ...actor, queues: actor.leads } : actor;

export const historyScopeOf = (actor: Actor): SQL | undefined => visibleTo(asHistoryReader(actor));

/** The same for audit rows. A lead reads only rows about reviews. */
export function auditScopeOf(actor: Actor): SQL | undefined {
  const scope = historyScopeOf(actor);
  return scope && sql`exists (select from ${reviews} where reviews.id = audit.review_id and ${scope})`;
}
