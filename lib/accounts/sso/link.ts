import { eq } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { accountLinks, users } from "@/db/schema";
import type { UserRow } from "@/lib/accounts/users";
import { recordAudit } from "@/lib/audit/record";
import { SYSTEM } from "@/lib/base/system-actors";
import { endSignInsOf } from "@/lib/credentials/sign-ins";
import type { Identity } from "./identity";

/** The password and any open link end here, or they would be a way around the provider. */
export async function link(tx: Transaction, { id, email }: UserRow, { issuer, subject }: Identity): Promise<void> {
  await tx.update(users).set({ issuer, subject, passwordHash: null }).where(eq(users.id, id));
  await tx.delete(accountLinks).where(eq(accountLinks.userId, id));
  await endSignInsOf(tx, id);
  await recordAudit(tx, SYSTEM, { action: "user.linked", data: { email, issuer, subject } });
}
