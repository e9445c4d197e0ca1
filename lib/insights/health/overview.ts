import { and, gte } from "drizzle-orm";
import { reviews } from "@/db/schema";
import { listAgentNames } from "@/lib/agents/list-names";
import type { Actor } from "@/lib/base/actors";
import { authorize, can } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { readAttention } from "@/lib/insights/attention";
import { readInsights } from "@/lib/insights/read";
import { daysBefore } from "@/lib/insights/sums";
import { historyScopeOf } from "@/lib/reviews/store/visible";
import { readHealth } from "./read";
import { suggestRules } from "./suggest";
import type { Overview } from "./types";

const LONGEST_PERIOD_DAYS = 90;

/** All that the Insights page shows. An agent's health and suggestions span every queue, so a lead gets neither. */
export async function readOverview(actor: Actor, query: unknown): Promise<Overview> {
  const readsAll = can(actor, "health.read");
  const [insights, attention, health, suggestions] = await Promise.all([
    readInsights(actor, query),
    readAttention(actor, query),
    readsAll ? readHealth(actor, query) : null,
    readsAll ? suggestRules(actor, query) : [],
  ]);
  return { ...insights, attention, health, suggestions };
}

/** The agents that the reader can narrow the figures to. */
export async function listAgentChoices(actor: Actor): Promise<string[]> {
  authorize(actor, "insights.read");
  const scope = historyScopeOf(actor);
  if (!scope) return listAgentNames();
  const rows = await runtime()
    .db.selectDistinct({ agent: reviews.agent })
    .from(reviews)
    .where(and(scope, gte(reviews.createdAt, daysBefore(new Date(), LONGEST_PERIOD_DAYS))))
    .orderBy(reviews.agent);
  return rows.map(({ agent }) => agent);
}
