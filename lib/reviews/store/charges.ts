import { and, eq, gt, lt, sql } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { charges } from "@/db/schema";
import type { Policy } from "@/lib/policy/compile";
import { addUsage, type Charge, MAX_WINDOW_DAYS, UNUSED, type Usage } from "@/lib/policy/limits";
import type { ReviewRow } from "./read-review";

/**
 * Reads what an agent has used of a limit. A charge whose rule is gone counts for each rule that measures the same and
 * could catch its tool, so renaming a rule, or replacing it, frees nothing.
 */
export function usageReader(db: Queryable, { rules }: Policy, agent: string, now: Date) {
  return async (rule: string, { counter, windowMs }: Charge): Promise<Usage> => {
    const groups = await db
      .select({
        rule: charges.rule,
        tool: charges.tool,
        total: sql<string>`sum(amount)::text`,
        calls: sql`count(*)`.mapWith(Number),
        latest: sql<string>`array_to_string((array_agg(review_number order by review_number desc))[1:3], ' ')`,
      })
      .from(charges)
      .where(
        and(eq(charges.agent, agent), eq(charges.counter, counter), gt(charges.at, new Date(now.getTime() - windowMs))),
      )
      .groupBy(charges.rule, charges.tool);
    const limited = (name: string) => rules.find((each) => each.name === name && each.limits);
    return groups
      .filter((group) => group.rule === rule || (!limited(group.rule) && limited(rule)?.matchesTool(group.tool)))
      .map(({ total, calls, latest }) => ({ total, calls, latest: latest.split(" ").map(Number) }))
      .reduce(addUsage, UNUSED);
  };
}

/** Two limits that differ only in their window or their maximum share one row. */
export async function recordCharges(
  tx: Transaction,
  { number, agent, tool, routing }: ReviewRow,
  taken: Charge[],
  at: Date,
) {
  const call = { reviewNumber: number, agent, tool: tool ?? "", rule: routing.rule ?? "", at };
  const rows = new Map(taken.map(({ counter, amount }) => [counter, { ...call, counter, amount }]));
  if (rows.size) await tx.insert(charges).values([...rows.values()]);
}

/** Charges are kept for the longest window, since a new version of the policy may widen one. */
export const forgetOldCharges = (db: Queryable) =>
  db.delete(charges).where(lt(charges.at, sql`now() - ${MAX_WINDOW_DAYS + 1} * interval '1 day'`));
