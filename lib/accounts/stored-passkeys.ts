import { and, eq, type SQL } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { install, passkeys } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";

export const passkeysOf = (db: Queryable, userId: string) =>
  db.select().from(passkeys).where(eq(passkeys.userId, userId)).orderBy(passkeys.createdAt);

export const arePasskeysRequired = async (db: Queryable): Promise<boolean> =>
  (await db.$count(install, eq(install.requirePasskeys, true))) > 0;

/** Removes a locked user's passkeys, or those that `which` picks, and returns how many. */
export async function removePasskeys(
  tx: Transaction,
  by: Actor,
  { id: userId, email }: { id: string; email: string },
  which?: SQL,
): Promise<number> {
  const removed = await tx
    .delete(passkeys)
    .where(and(eq(passkeys.userId, userId), which))
    .returning({ id: passkeys.id, name: passkeys.name });
  for (const passkey of removed) await recordAudit(tx, by, { action: "passkey.removed", data: { email, passkey } });
  return removed.length;
}
