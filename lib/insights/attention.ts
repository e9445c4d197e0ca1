import { and, desc, eq, gte, isNotNull, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { audit, DECIDED_BY_PERSON, grants, reviews } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { auditScopeOf, historyScopeOf } from "@/lib/reviews/store/visible";
import { startsOf } from "./edges";
import { insightsQuery } from "./read";
import { arrivedIn, atOneMoment } from "./sums";
import type { Attention } from "./types";

const MAX_ROWS = 50;
const count = sql`count(*)`.mapWith(Number);

/** From the audit, where a rule's approval names the rule, and a grant's has the grant's id too. */
function savedByRules(tx: Transaction, actor: Actor, from: Date, agent?: string) {
  const isSaved = and(eq(audit.action, "review.approved"), eq(audit.actorType, "policy"), isNotNull(audit.tool));
  return tx
    .select({
      name: audit.actorName,
      allowed: sql`count(*) - count(actor_id)`.mapWith(Number),
      granted: sql`count(actor_id)`.mapWith(Number),
    })
    .from(audit)
    .where(and(gte(audit.at, from), isSaved, agent ? eq(audit.agent, agent) : undefined, auditScopeOf(actor)))
    .groupBy(audit.actorName)
    .orderBy(desc(count))
    .limit(MAX_ROWS);
}

async function savedByGrants(tx: Transaction, actor: Actor, from: Date, agent?: string): Promise<Attention["grants"]> {
  const rows = await tx
    .select({ grant: grants, review: { id: reviews.id, number: reviews.number } })
    .from(grants)
    .innerJoin(reviews, eq(reviews.id, grants.reviewId))
    .where(
      and(
        gte(grants.expiresAt, from),
        gte(grants.createdAt, from),
        agent ? eq(grants.agent, agent) : undefined,
        historyScopeOf(actor),
      ),
    )
    .orderBy(desc(grants.used), desc(grants.createdAt))
    .limit(MAX_ROWS);
  return rows.map(({ grant: { id, givenBy, agent, tool, used }, review }) => ({
    id,
    by: givenBy.name,
    agent,
    tool,
    used,
    review,
  }));
}

function loadOfOperators(tx: Transaction, actor: Actor, from: Date, until: Date, agent?: string) {
  const hours = sql`(
    select decided_by, count(*) as decided from reviews where ${and(arrivedIn(from, until, agent), DECIDED_BY_PERSON, historyScopeOf(actor))}
    group by decided_by, date_trunc('hour', decided_at, 'UTC')) as hours`;
  return tx
    .select({
      name: sql<string>`decided_by`,
      decisions: sql`sum(decided)`.mapWith(Number),
      hours: count,
      busiest: sql`max(decided)`.mapWith(Number),
    })
    .from(hours)
    .groupBy(sql`decided_by`)
    .orderBy(sql`2 desc`)
    .limit(MAX_ROWS);
}

/** How many questions rules and grants saved in a period, and how many each operator answered in an hour. */
export async function readAttention(actor: Actor, input: unknown): Promise<Attention> {
  authorize(actor, "insights.read");
  const { period, zone, agent } = parseInput(insightsQuery, input);
  return atOneMoment(async (tx, until) => {
    const [from = until] = startsOf(period, zone, until);
    return {
      rules: await savedByRules(tx, actor, from, agent),
      grants: await savedByGrants(tx, actor, from, agent),
      operators: await loadOfOperators(tx, actor, from, until, agent),
    };
  });
}
