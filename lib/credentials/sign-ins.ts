import { and, eq, lte, ne, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { signIns, users } from "@/db/schema";
import type { PasskeyRef } from "@/db/types";
import { recordAudit } from "@/lib/audit/record";
import type { UserActor } from "@/lib/base/actors";
import { runtime } from "@/lib/base/runtime";
import { findHolder } from "./find-holder";

export const SIGN_IN_SECONDS = 14 * 24 * 60 * 60;

/** For a user who has proved who they are. Returns the id that their browser's cookie will hold. */
export async function startSignIn(
  tx: Transaction,
  user: UserActor,
  { provider, passkey }: { provider?: { issuer: string; hours: number }; passkey?: PasskeyRef } = {},
): Promise<string> {
  const method = provider ? "oidc" : passkey ? "passkey" : "password";
  const seconds = provider ? provider.hours * 3600 : SIGN_IN_SECONDS;
  const id = crypto.randomUUID();
  await tx.delete(signIns).where(and(eq(signIns.userId, user.id), lte(signIns.expiresAt, sql`now()`)));
  await tx
    .insert(signIns)
    .values({ id, userId: user.id, method, expiresAt: sql`now() + make_interval(secs => ${seconds})` });
  await tx.update(users).set({ lastSignedInAt: sql`now()` }).where(eq(users.id, user.id));
  await recordAudit(tx, user, {
    action: "user.signed_in",
    data: { email: user.email, ...(provider && { issuer: provider.issuer }), ...(passkey && { passkey }) },
  });
  return id;
}

/** The user as they are now, so that a new role or a disabled account applies to the next request. */
export async function findSignedInUser(signInId: string): Promise<UserActor | null> {
  const caller = (await findHolder(signInId))?.caller;
  return caller?.type === "user" ? caller : null;
}

export async function endSignIn(signInId: string): Promise<void> {
  const user = await findSignedInUser(signInId);
  await runtime().db.transaction(async (tx) => {
    const ended = await tx.delete(signIns).where(eq(signIns.id, signInId)).returning();
    if (user && ended.length > 0)
      await recordAudit(tx, user, { action: "user.signed_out", data: { email: user.email } });
  });
}

export async function endSignInsOf(tx: Transaction, userId: string, keep?: string | null): Promise<void> {
  await tx.delete(signIns).where(and(eq(signIns.userId, userId), keep ? ne(signIns.id, keep) : undefined));
}
