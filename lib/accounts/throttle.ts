import { createHmac } from "node:crypto";
import { eq, inArray, lte, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { throttles } from "@/db/schema";
import { Refusal } from "@/lib/base/errors";
import { runtime } from "@/lib/base/runtime";
import { plural } from "@/lib/base/text";

export const MAX_ATTEMPTS = 5;
const WINDOW_MINUTES = 15;

export interface Count {
  attempts: number;
  secondsLeft: number;
}

const hasEnded = lte(throttles.endsAt, sql`now()`);

/** One statement, so that parallel requests on any number of replicas each get a number of their own. */
export async function countAttempt(key: string): Promise<Count> {
  const { db } = runtime();
  const ended = db.select({ key: throttles.key }).from(throttles).where(hasEnded).for("update", { skipLocked: true });
  await db.delete(throttles).where(inArray(throttles.key, ended));
  const [count] = await db
    .insert(throttles)
    .values({ key, attempts: 1, endsAt: sql`now() + make_interval(mins => ${WINDOW_MINUTES})` })
    .onConflictDoUpdate({ target: throttles.key, set: { attempts: sql`${throttles.attempts} + 1` } })
    .returning({
      attempts: throttles.attempts,
      secondsLeft: sql<number>`greatest(1, ceil(extract(epoch from ${throttles.endsAt} - now())))::int`,
    });
  if (!count) throw new Error("The attempt was not counted.");
  return count;
}

/** Keyed, because what was typed as an address may be a password. */
export const addressKey = (email: string): string =>
  createHmac("sha256", runtime().secret).update(`throttle:${email}`).digest("hex");

export async function liftThrottle(db: Queryable, email: string): Promise<void> {
  await db.delete(throttles).where(eq(throttles.key, addressKey(email)));
}

export function tooManyAttempts({ secondsLeft }: Count): Refusal {
  const wait = plural(Math.min(WINDOW_MINUTES, Math.ceil(secondsLeft / 60)), "minute");
  const message = `Too many attempts. Try again in ${wait}, or ask an admin to reset your password.`;
  return new Refusal("rate_limited", message, { retryAfterSeconds: secondsLeft });
}
