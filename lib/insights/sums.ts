import { and, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { reviews } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { found } from "@/lib/reviews/store/read-review";

export const countWhere = (condition: SQL | undefined) => sql`count(*) filter (where ${condition})`.mapWith(Number);

/** From a review's arrival until its decision. */
export const WAIT_MS = sql`round(date_part('epoch', decided_at - created_at) * 1000)`;

/** The shortest of the waits within which this share of them ended. A null is no wait. */
export const waitWithin = (share: number, wait: SQL) =>
  sql<number | null>`percentile_disc(${sql.raw(String(share))}) within group (order by ${wait})`;

export const ofAgent = (agent: string | undefined) => (agent === undefined ? undefined : eq(reviews.agent, agent));

export const arrivedIn = (from: Date, until: Date, agent: string | undefined) =>
  and(gte(reviews.createdAt, from), lt(reviews.createdAt, until), ofAgent(agent));

export const daysBefore = (time: Date, days: number): Date => new Date(time.getTime() - days * 86_400_000);

/** Begins a transaction of sums, and gives the end of their period. */
export async function beginSums(tx: Transaction): Promise<Date> {
  const now = sql`clock_timestamp() + interval '1 millisecond'`.mapWith(reviews.createdAt);
  // Compiling these queries takes longer than running them.
  const jit = sql`set_config('jit', 'off', true)`;
  return found(await tx.select({ now, jit }).from(sql`(select 1) as one`)).now;
}

/** All that `read` sums is of one moment. */
export const atOneMoment = <Result>(read: (tx: Transaction, now: Date) => Promise<Result>): Promise<Result> =>
  runtime().db.transaction(async (tx) => read(tx, await beginSums(tx)), {
    isolationLevel: "repeatable read",
    accessMode: "read only",
  });
