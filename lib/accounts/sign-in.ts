import { eq } from "drizzle-orm";
import { z } from "zod";
import { users } from "@/db/schema";
import { SYSTEM } from "@/lib/access/actors";
import { toUserActor } from "@/lib/access/user-actor";
import type { AccountEvent } from "@/lib/audit/account-events";
import { recordAudit } from "@/lib/audit/record";
import { Refusal } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { runtime } from "@/lib/runtime";
import { verifyPassword } from "./passwords";
import * as field from "./schemas";
import { startSignIn } from "./sign-ins";
import { addressKey, countAttempt, liftThrottle, MAX_ATTEMPTS, tooManyAttempts } from "./throttle";
import { lockUser } from "./users";

/** Audit rows in one throttle window for all unknown addresses together. There is no end to those. */
export const MAX_UNKNOWN_ADDRESS_ROWS = 20;

const credentials = z.object({ email: field.email, password: field.typedPassword });

type Failure = Extract<AccountEvent, { action: "sign_in.failed" | "sign_in.throttled" }>;

const wrongCredentials = () => new Refusal("unauthenticated", "That email and password do not match.");

async function recordFailure(event: Failure): Promise<void> {
  if (event.data.email === null && (await countAttempt("unknown addresses")).attempts > MAX_UNKNOWN_ADDRESS_ROWS)
    return;
  await runtime().db.transaction((tx) => recordAudit(tx, SYSTEM, event));
}

/** Returns the id of the new sign-in. An unknown address gets the same answers as a wrong password. */
export async function signInWithPassword(input: unknown): Promise<string> {
  const { db } = runtime();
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
  return db.transaction(async (tx) => {
    // A reset or a disabling that landed during the check must not be outlived by this sign-in.
    const current = await lockUser(tx, email);
    if (current.passwordHash !== user.passwordHash || current.disabledAt) throw wrongCredentials();
    await liftThrottle(tx, email);
    return startSignIn(tx, toUserActor(current, "web"));
  });
}
