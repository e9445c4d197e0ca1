import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { accountLinks, users } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { requirePasswords } from "@/lib/credentials/password-switch";
import { endSignInsOf } from "@/lib/credentials/sign-ins";
import { issueLink } from "./links";
import { queueLink } from "./queue-link-mail";
import * as field from "./schemas";
import { removePasskeys } from "./stored-passkeys";
import { liftThrottle } from "./throttle";
import type { IssuedLink } from "./types";
import { unlink } from "./unlink";
import { lockUser, refuseIfDisabled } from "./users";

const target = z.object({ email: field.email });

/**
 * Ends the old password, all passkeys and all sign-ins at once. Someone who has not joined yet gets a new invitation instead.
 * A user from the provider is unlinked, which is the way back in when the provider is gone.
 */
export async function resetPassword(actor: Actor, address: string): Promise<IssuedLink> {
  authorize(actor, "install.configure");
  requirePasswords();
  const { email } = parseInput(target, { email: address });
  return runtime().db.transaction(async (tx) => {
    const user = await lockUser(tx, email);
    if (user.id === actor.id) throw new Refusal("conflict", "Change your own password on your account page.");
    refuseIfDisabled(user);
    await unlink(tx, actor, user);
    const resets = await tx.$count(
      accountLinks,
      and(eq(accountLinks.userId, user.id), eq(accountLinks.purpose, "reset")),
    );
    const purpose = user.passwordHash || user.lastSignedInAt || resets > 0 ? "reset" : "invitation";

    await tx.update(users).set({ passwordHash: null }).where(eq(users.id, user.id));
    // Whoever took over the account may have added one.
    await removePasskeys(tx, actor, user);
    await endSignInsOf(tx, user.id);
    await liftThrottle(tx, email);
    await recordAudit(
      tx,
      actor,
      purpose === "reset"
        ? { action: "password.reset", data: { email } }
        : { action: "user.invited", data: { email, role: user.role } },
    );
    const link: IssuedLink = { email, purpose, url: await issueLink(tx, purpose, user.id) };
    return { ...link, ...(await queueLink(tx, link)) };
  });
}
