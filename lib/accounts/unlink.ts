import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Transaction } from "@/db/client";
import { users } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { endSignInsOf } from "@/lib/credentials/sign-ins";
import * as field from "./schemas";
import { removePasskeys } from "./stored-passkeys";
import { lockUser, type UserRow } from "./users";

/** Does nothing to a user who is not linked. */
export async function unlink(tx: Transaction, actor: Actor, { id, email, issuer, subject }: UserRow): Promise<void> {
  if (issuer === null || subject === null) return;
  await tx.update(users).set({ issuer: null, subject: null, groupQueues: [] }).where(eq(users.id, id));
  await removePasskeys(tx, actor, { id, email });
  await endSignInsOf(tx, id);
  await recordAudit(tx, actor, { action: "user.unlinked", data: { email, issuer, subject } });
}

const target = z.object({ email: field.email });

/** Frees an account for the next identity with its verified address, as after the provider has made the person anew. */
export async function unlinkUser(actor: Actor, address: string): Promise<void> {
  authorize(actor, "install.configure");
  const { email } = parseInput(target, { email: address });
  await runtime().db.transaction(async (tx) => unlink(tx, actor, await lockUser(tx, email)));
}
