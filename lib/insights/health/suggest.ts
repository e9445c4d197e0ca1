import { and, desc, eq, isNotNull, sql } from "drizzle-orm";
import { DECIDED_BY_PERSON, reviews, tools } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { truncate } from "@/lib/base/text";
import { startsOf } from "@/lib/insights/edges";
import { insightsQuery } from "@/lib/insights/read";
import { arrivedIn, atOneMoment, countWhere, WAIT_MS, waitWithin } from "@/lib/insights/sums";
import { SUGGESTION_DAYS, type Suggestion } from "@/lib/insights/types";
import type { Policy } from "@/lib/policy/compile";
import { currentPolicy } from "@/lib/policy/current";
import type { Rule } from "@/lib/policy/types";
import { routeReview } from "@/lib/reviews/core/route";
import { pastReviews } from "@/lib/reviews/queries/past-reviews";
import { readThresholds } from "./thresholds";

const APPROVED = sql`decision_type = 'approve' and ${DECIDED_BY_PERSON}`;

/** One such call rules a tool out. A later version means an edit or a reopening, even if an approval came last. */
const IN_DOUBT = sql`decision_type <> 'approve' or reviews.version > 1 or outcome_status in ('failed', 'unknown')
  or reviews.risk in ('critical', 'high') or requires_confirmation or approvals_needed > 1
  or tools.risk in ('critical', 'high')`;

/** In a rule `*` is a wildcard and outer spaces are dropped, so a rule for such a name would allow other tools. */
const canBeNamed = (tool: string) => !tool.includes("*") && tool === tool.trim();

/** As many of a tool's latest calls are tried on the policy in force. */
const TRIED_CALLS = 20;

/**
 * Whether a rule would change nothing: the policy allows all the latest calls, or a rule like the suggested one is at work.
 * Having such a rule is not enough, since an earlier one may catch its calls.
 */
async function isAllowed(policy: Policy, { agent, tool }: Suggestion): Promise<boolean> {
  if (!policy.rules.some((rule) => rule.effect === "allow" && rule.matchesAgent(agent) && rule.matchesTool(tool)))
    return false;
  const allowedBy: (Rule | null)[] = [];
  for await (const { routable } of pastReviews(and(eq(reviews.agent, agent), eq(reviews.tool, tool)))) {
    const { decidedBy } = routeReview(policy, routable).match;
    if (allowedBy.push(decidedBy?.effect === "allow" ? decidedBy : null) === TRIED_CALLS) break;
  }
  return allowedBy.every(Boolean) || allowedBy.some((rule) => rule && !rule.when.condition);
}

/** The tools that people always approve unchanged, most approved first. */
export async function suggestRules(actor: Actor, input: unknown): Promise<Suggestion[]> {
  authorize(actor, "health.read");
  const query = parseInput(insightsQuery, input);

  const trusted = await atOneMoment(async (tx, until) => {
    const [from = until] = startsOf(`${SUGGESTION_DAYS}d`, query.zone, until);
    const { minimum_sample } = await readThresholds(tx);
    const approvals = countWhere(APPROVED);
    const rows = await tx
      .select({
        agent: reviews.agent,
        tool: reviews.tool,
        approvals,
        median: waitWithin(0.5, sql`case when ${APPROVED} then ${WAIT_MS} end`),
      })
      .from(reviews)
      .leftJoin(tools, and(eq(tools.agent, reviews.agent), eq(tools.name, reviews.tool)))
      .where(and(arrivedIn(from, until, query.agent), isNotNull(reviews.tool)))
      .groupBy(reviews.agent, reviews.tool)
      .having(sql`${approvals} >= ${minimum_sample} and ${countWhere(IN_DOUBT)} = 0`)
      .orderBy(desc(approvals), reviews.agent, reviews.tool);

    return rows.flatMap(({ agent, tool, approvals, median }): Suggestion[] => {
      if (!tool || !canBeNamed(tool)) return [];
      const period = { from: from.toISOString(), until: until.toISOString() };
      const filters = { agent, tool, decision: "approve", decided_by: "person", ...period };
      const name = truncate(`allow ${tool} for ${agent}`, MAX_ID_LENGTH);
      const rule = { name, when: { agent, tool }, effect: "allow" as const };
      return [{ agent, tool, approvals, median_ms: median ?? 0, filters, rule }];
    });
  });

  const policy = await currentPolicy(runtime().db);
  const suggestions: Suggestion[] = [];
  for (const suggestion of trusted) if (!(await isAllowed(policy, suggestion))) suggestions.push(suggestion);
  return suggestions;
}
