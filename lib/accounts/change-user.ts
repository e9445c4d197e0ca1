import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Transaction } from "@/db/client";
import { accountLinks, users } from "@/db/schema";
import type { Role } from "@/db/types";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { endSignInsOf } from "@/lib/credentials/sign-ins";
import { endGrantsWithoutAccess } from "@/lib/grants/end";
import { findUser } from "./list-users";
import * as field from "./schemas";
import type { User } from "./types";
import { lockAdmins, lockUser, refuseIfLastAdmin } from "./users";

export const userChanges = z.strictObject({ role: field.role.optional(), disabled: z.boolean().optional() });

async function setRole(tx: Transaction, actor: Actor, email: string, role: Role): Promise<void> {
  const user = await lockUser(tx, email);
  if (user.role === role) return;
  if (user.issuer)
    throw new Refusal("conflict", `The role of ${email} follows their groups. Change those at the provider.`);
  await refuseIfLastAdmin(tx, user);
  await tx.update(users).set({ role }).where(eq(users.id, user.id));
  await recordAudit(tx, actor, { action: "user.role_changed", data: { email, from: user.role, to: role } });
}

/** Disabling ends the user's sign-ins and link for good. Their password and tokens work again once they are enabled. */
async function setDisabled(tx: Transaction, actor: Actor, email: string, disabled: boolean): Promise<void> {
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
}

/** Makes all of the changes or none. What is left out stays as it is. */
export async function changeUser(actor: Actor, address: string, input: unknown): Promise<User> {
  authorize(actor, "install.configure");
  const { role, disabled } = parseInput(userChanges, input);
  const { email } = parseInput(z.object({ email: field.email }), { email: address });
  await runtime().db.transaction(async (tx) => {
    await lockAdmins(tx);
    if (role !== undefined) await setRole(tx, actor, email, role);
    if (disabled !== undefined) await setDisabled(tx, actor, email, disabled);
    await endGrantsWithoutAccess(tx, actor);
  });
  return findUser(actor, email);
}
