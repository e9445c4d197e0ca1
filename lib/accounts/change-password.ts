import { eq } from "drizzle-orm";
import { z } from "zod";
import { users } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { runtime } from "@/lib/base/runtime";
import { requirePasswords } from "@/lib/credentials/password-switch";
import { endSignInsOf } from "@/lib/credentials/sign-ins";
import { authorizeOwnAccount } from "@/lib/credentials/user-actor";
import { hashPassword, verifyPassword } from "./passwords";
import * as field from "./schemas";
import { addressKey, countAttempt, liftThrottle, MAX_ATTEMPTS, tooManyAttempts } from "./throttle";
import { lockUser } from "./users";

const change = z.object({ current: field.typedPassword, password: field.password });

function wrongPassword(): Refusal {
  const detail = "That is not your current password.";
  return new Refusal("invalid_request", detail, { errors: [{ pointer: "/current", detail }] });
}

/** Signs out every browser but the one with `signInId`. */
export async function changePassword(
  actor: Actor,
  input: z.input<typeof change>,
  signInId: string | null,
): Promise<void> {
  authorizeOwnAccount(actor);
  requirePasswords();
  const { current, password } = parseInput(change, input);
  const { db } = runtime();
  const { email } = actor;
  // Shares the sign-in limit, or an unattended browser would be a place to guess without one.
  const count = await countAttempt(addressKey(email));
  if (count.attempts > MAX_ATTEMPTS) throw tooManyAttempts(count);
  const [before] = await db.select().from(users).where(eq(users.id, actor.id));
  if (!before || !(await verifyPassword(current, before.passwordHash))) throw wrongPassword();
  const passwordHash = await hashPassword(password);
  await db.transaction(async (tx) => {
    if ((await lockUser(tx, email)).passwordHash !== before.passwordHash) throw wrongPassword();
    await tx.update(users).set({ passwordHash }).where(eq(users.id, actor.id));
    await endSignInsOf(tx, actor.id, signInId);
    await liftThrottle(tx, email);
    await recordAudit(tx, actor, { action: "password.changed", data: { email } });
  });
}
