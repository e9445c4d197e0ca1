import { and, desc, eq, ne, type SQL, sql } from "drizzle-orm";
import { modelCalls, reviews } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import type { ModelState, RecordedCall, Validity } from "./types";
import { tokensToday } from "./usage";

const LISTED_CALLS = 25;
const THIS_WEEK = sql`${modelCalls.at} > now() - interval '7 days'`;

async function newestCalls(limit: number, where?: SQL): Promise<RecordedCall[]> {
  const rows = await runtime()
    .db.select({ call: modelCalls, review: { id: reviews.id, number: reviews.number } })
    .from(modelCalls)
    .leftJoin(reviews, eq(reviews.id, modelCalls.reviewId))
    .where(where)
    .orderBy(desc(modelCalls.at), desc(modelCalls.id))
    .limit(limit);
  return rows.map(({ call: { at, reviewId: _id, reply: _reply, ...call }, review }) => ({
    ...call,
    at: at.toISOString(),
    review,
  }));
}

function validityOf(model: string): Promise<Validity[]> {
  const count = (where: SQL) => sql`count(*) filter (where ${where})`.mapWith(Number);
  return runtime()
    .db.select({
      purpose: modelCalls.purpose,
      asked: count(sql`attempt = 1`),
      validAtOnce: count(sql`attempt = 1 and result = 'valid'`),
      repaired: count(sql`attempt = 2 and result = 'valid'`),
      unanswered: count(sql`result in ('timeout', 'error')`),
      medianMs: sql`percentile_disc(0.5) within group (order by ms)`.mapWith(Number),
    })
    .from(modelCalls)
    .where(and(THIS_WEEK, eq(modelCalls.model, model), ne(modelCalls.purpose, "test"), ne(modelCalls.result, "capped")))
    .groupBy(modelCalls.purpose)
    .orderBy(desc(modelCalls.purpose));
}

/** Null if no model is configured. */
export async function readModelState(admin: Actor): Promise<ModelState | null> {
  authorize(admin, "install.configure");
  const { model } = runtime();
  if (!model) return null;
  const { name, url, key, timeLimitMs, concurrency, dailyTokens } = model;
  const [used, validity, calls, [lastError = null]] = await Promise.all([
    tokensToday(),
    validityOf(name),
    newestCalls(LISTED_CALLS),
    newestCalls(1, and(THIS_WEEK, eq(modelCalls.model, name), ne(modelCalls.result, "valid"))),
  ]);
  const limits = { timeLimitMs, concurrency, dailyTokens };
  return { name, url, hasKey: key !== null, ...limits, tokensToday: used, validity, calls, lastError };
}
