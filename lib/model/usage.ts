import { eq, sql } from "drizzle-orm";
import { modelUsage } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";

const TODAY = sql`(now() at time zone 'utc')::date`;

export interface Reservation {
  day: string;
  tokens: number;
}

/** Sets tokens aside before a call, in one statement, so that replicas cannot pass the cap together. */
export async function reserveTokens(tokens: number, cap: number): Promise<Reservation | null> {
  if (tokens > cap) return null;
  const total = sql`${modelUsage.tokens} + ${tokens}`;
  const [row] = await runtime()
    .db.insert(modelUsage)
    .values({ day: TODAY, tokens })
    .onConflictDoUpdate({ target: modelUsage.day, set: { tokens: total }, setWhere: sql`${total} <= ${cap}` })
    .returning({ day: modelUsage.day });
  return row ? { day: row.day, tokens } : null;
}

/** Replaces the estimate with the count. A call that was interrupted keeps its estimate. */
export async function settleTokens({ day, tokens }: Reservation, used: number): Promise<void> {
  await runtime()
    .db.update(modelUsage)
    .set({ tokens: sql`${modelUsage.tokens} + ${used - tokens}` })
    .where(eq(modelUsage.day, day));
}

export async function tokensToday(): Promise<number> {
  const [row] = await runtime().db.select().from(modelUsage).where(eq(modelUsage.day, TODAY));
  return row?.tokens ?? 0;
}
