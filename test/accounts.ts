import { randomBytes } from "node:crypto";
import { desc, gt, sql } from "drizzle-orm";
import { audit } from "@/db/schema";
import { signInWithPassword } from "@/lib/accounts/sign-in";
import { bypassCaches } from "@/lib/base/cache";
import { runtime } from "@/lib/base/runtime";
import { findSignedInUser } from "@/lib/credentials/sign-ins";
import { addSampleUser, PASSWORD } from "./password";

export { PASSWORD };

export const newAddress = () => `user-${randomBytes(4).toString("hex")}@example.com`;

/** A user who has signed in with PASSWORD. */
export async function newSignedInUser(role = "operator") {
  const { email } = await addSampleUser(newAddress(), role);
  const signInId = await signInWithPassword({ email, password: PASSWORD });
  return { ...(await findSignedInUser(signInId)), signInId };
}

export const secretOf = (url) => url.split("/").at(-1);

/** The audit rows written while `run` runs, oldest first. */
export async function auditOf(run) {
  const { db } = runtime();
  const [last] = await db.select().from(audit).orderBy(desc(audit.id)).limit(1);
  await run();
  return db
    .select({ action: audit.action, by: audit.actorName, data: audit.data })
    .from(audit)
    .where(gt(audit.id, last?.id ?? 0))
    .orderBy(audit.id);
}

/** Runs the calls at once. Gives "ok" or the refusal's code for each, sorted. */
export async function race(calls) {
  const results = await Promise.allSettled(calls);
  return results.map((result) => (result.status === "fulfilled" ? "ok" : result.reason.code)).sort();
}

/** Moves a column of times into the past. What is cached would have run out by then too. */
export async function lapse(table, column) {
  await runtime()
    .db.update(table)
    .set({ [column]: sql`${table[column]} - interval '1 year'` });
  bypassCaches();
}
