import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { accountLinks, users } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { endSignInsOf } from "@/lib/credentials/sign-ins";
import { endGrantsWithoutAccess } from "@/lib/grants/end";
import * as field from "./schemas";
import { lockAdmins, lockUser, refuseIfLastAdmin } from "./users";

const change = z.object({ email: field.email, disabled: z.boolean() });

/** Disabling ends the user's sign-ins and link for good. Their password and tokens work again once they are enabled. */
export async function setDisabled(actor: Actor, input: z.input<typeof change>): Promise<void> {
  authorize(actor, "install.configure");
  const { email, disabled } = parseInput(change, input);
  await runtime().db.transaction(async (tx) => {
    await lockAdmins(tx);
    const user = await lockUser(tx, email);
    if (disabled === (user.disabledAt !== null) && !user.disabledByGroups) return;
    if (disabled) {
      await refuseIfLastAdmin(tx, user);
      await endSignInsOf(tx, user.id);
      await tx.delete(accountLinks).where(eq(accountLinks.userId, user.id));
    }
    await tx
      .update(users)
      .set({ disabledAt: disabled ? sql`now()` : null, disabledByGroups: false })
      .where(eq(users.id, user.id));
    await recordAudit(tx, actor, { action: disabled ? "user.disabled" : "user.enabled", data: { email } });
    await endGrantsWithoutAccess(tx, actor);
  });
}
