import { eq } from "drizzle-orm";
import { z } from "zod";
import { users } from "@/db/schema";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { runtime } from "@/lib/base/runtime";
import { passwordsAreOn, requirePasswords } from "@/lib/credentials/password-switch";
import { startSignIn } from "@/lib/credentials/sign-ins";
import { toUserActor } from "@/lib/credentials/user-actor";
import { verifyPassword } from "./passwords";
import { recordFailure } from "./record-failure";
import * as field from "./schemas";
import { arePasskeysRequired, passkeysOf } from "./stored-passkeys";
import { addressKey, countAttempt, liftThrottle, MAX_ATTEMPTS, tooManyAttempts } from "./throttle";
import { lockUser } from "./users";

const credentials = z.object({ email: field.email, password: field.typedPassword });

const wrongCredentials = () => new Refusal("unauthenticated", "That email and password do not match.");

/** Returns the id of the new sign-in. An unknown address gets the same answers as a wrong password. */
export async function signInWithPassword(input: unknown): Promise<string> {
  const { db } = runtime();
  if (!passwordsAreOn())
    await recordFailure({ action: "sign_in.failed", data: { email: null, reason: "passwords_off" } });
  requirePasswords();
  const { email, password } = parseInput(credentials, input);
  // Counted before the check, so that parallel guesses cannot all slip in under the limit.
  const count = await countAttempt(addressKey(email));
  const [user] = await db.select().from(users).where(eq(users.email, email));
  const data = { email: user?.email ?? null };

  if (count.attempts > MAX_ATTEMPTS) {
    if (count.attempts === MAX_ATTEMPTS + 1) await recordFailure({ action: "sign_in.throttled", data });
    throw tooManyAttempts(count);
  }
  if (!(await verifyPassword(password, user?.passwordHash ?? null)) || !user) {
    const reason = user ? "wrong_password" : "unknown_user";
    await recordFailure({ action: "sign_in.failed", data: { ...data, reason } });
    throw wrongCredentials();
  }
  if (user.disabledAt) {
    await recordFailure({ action: "sign_in.failed", data: { ...data, reason: "disabled" } });
    throw new Refusal("forbidden", "This account is disabled. An admin can enable it.");
  }
  if ((await arePasskeysRequired(db)) && (await passkeysOf(db, user.id)).length > 0) {
    await recordFailure({ action: "sign_in.failed", data: { ...data, reason: "passkey_required" } });
    throw new Refusal("passkey_required", "A password is not enough here. Sign in with your passkey.");
  }
  return db.transaction(async (tx) => {
    // A reset or a disabling that landed during the check must not be outlived by this sign-in.
    const current = await lockUser(tx, email);
    if (current.passwordHash !== user.passwordHash || current.disabledAt) throw wrongCredentials();
    await liftThrottle(tx, email);
    return startSignIn(tx, toUserActor(current, "web"));
  });
}
