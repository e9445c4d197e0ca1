import { eq, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { users } from "@/db/schema";
import type { UserRow } from "@/lib/accounts/users";
import { recordAudit } from "@/lib/audit/record";
import type { Role } from "@/lib/base/actors";
import { SYSTEM } from "@/lib/base/system-actors";
import { endSignInsOf } from "@/lib/credentials/sign-ins";
import { endGrantsWithoutAccess } from "@/lib/grants/end";

/** Gives a user what their groups give them now. The provider has the last word, even on the only admin. */
export async function followGroups(tx: Transaction, user: UserRow, role: Role, queues: string[]): Promise<UserRow> {
  const { email } = user;
  const set = { role, groupQueues: queues, disabledAt: null, disabledByGroups: false };
  await tx.update(users).set(set).where(eq(users.id, user.id));
  if (user.disabledAt) await recordAudit(tx, SYSTEM, { action: "user.enabled", data: { email } });
  if (user.role !== role)
    await recordAudit(tx, SYSTEM, { action: "user.role_changed", data: { email, from: user.role, to: role } });
  if (user.groupQueues.join() !== queues.join())
    await recordAudit(tx, SYSTEM, {
      action: "user.queues_changed",
      data: { email, from: user.groupQueues, to: queues },
    });
  await endGrantsWithoutAccess(tx, SYSTEM);
  return { ...user, ...set };
}

/** Someone who has left every group loses their other browsers, tokens, Slack and email too, until they are back in one. */
export async function disableByGroups(tx: Transaction, user: UserRow): Promise<void> {
  if (user.disabledAt) return;
  await tx.update(users).set({ disabledAt: sql`now()`, disabledByGroups: true }).where(eq(users.id, user.id));
  await endSignInsOf(tx, user.id);
  await recordAudit(tx, SYSTEM, { action: "user.disabled", data: { email: user.email } });
  await endGrantsWithoutAccess(tx, SYSTEM);
}
