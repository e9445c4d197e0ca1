import { and, eq, gt, isNull, notExists, sql } from "drizzle-orm";
import { passkeys, signIns, users } from "@/db/schema";
import { recordFailure } from "@/lib/accounts/record-failure";
import { lockUser } from "@/lib/accounts/users";
import type { UserActor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { runtime } from "@/lib/base/runtime";
import { passwordsAreOn, requirePasswords } from "@/lib/credentials/password-switch";
import { startSignIn } from "@/lib/credentials/sign-ins";
import { actorColumns, toUserActor } from "@/lib/credentials/user-actor";
import { findClaimed, isSignedBy, requestAssertion } from "./assertion";
import type { PasskeyRequest } from "./types";

const notAccepted = () =>
  new Refusal("unauthenticated", "That passkey was not accepted. If it was removed, sign in with your password.");

export async function beginPasskeySignIn(): Promise<PasskeyRequest> {
  requirePasswords();
  return requestAssertion(["sign in"]);
}

/** Returns the id of the new sign-in. A user from the provider may confirm decisions with a passkey, but not sign in. */
export async function signInWithPasskey(answer: unknown): Promise<string> {
  requirePasswords();
  const { db } = runtime();
  const passkey = await findClaimed(answer);
  if (!passkey || !(await isSignedBy(passkey, answer, ["sign in"]))) {
    // Nothing limits these tries, so they share the bounded rows of unknown addresses.
    await recordFailure({ action: "sign_in.failed", data: { email: null, reason: "wrong_passkey" } });
    throw notAccepted();
  }
  const [owner] = await db.select({ email: users.email }).from(users).where(eq(users.id, passkey.userId));
  return db.transaction(async (tx) => {
    const user = await lockUser(tx, owner?.email ?? "");
    if (user.disabledAt) throw new Refusal("forbidden", "This account is disabled. An admin can enable it.");
    if (user.issuer) throw new Refusal("forbidden", "This account signs in by single sign-on.");
    if (!(await tx.$count(passkeys, eq(passkeys.id, passkey.id)))) throw notAccepted();
    return startSignIn(tx, toUserActor(user, "web"), { passkey: { id: passkey.id, name: passkey.name } });
  });
}

/** Who gave their password in this sign-in and has no passkey. While passkeys are required, they may only add one. */
export async function findUserWithoutPasskey(signInId: string): Promise<UserActor | null> {
  if (!passwordsAreOn()) return null;
  const { db } = runtime();
  const [user] = await db
    .select(actorColumns)
    .from(signIns)
    .innerJoin(users, eq(users.id, signIns.userId))
    .where(
      and(
        eq(signIns.id, signInId),
        eq(signIns.method, "password"),
        gt(signIns.expiresAt, sql`now()`),
        isNull(users.disabledAt),
        notExists(db.select().from(passkeys).where(eq(passkeys.userId, users.id))),
      ),
    );
  return user ? toUserActor(user, "web") : null;
}
