import { eq } from "drizzle-orm";
import { z } from "zod";
import { users } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { runtime } from "@/lib/base/runtime";
import { authorizeOwnAccount } from "@/lib/credentials/user-actor";
import * as field from "./schemas";
import { lockUser } from "./users";

const change = z.object({ name: field.name });

export async function changeName(actor: Actor, wanted: string): Promise<void> {
  authorizeOwnAccount(actor);
  const { name } = parseInput(change, { name: wanted });
  await runtime().db.transaction(async (tx) => {
    const user = await lockUser(tx, actor.email);
    if (user.name === name) return;
    await tx.update(users).set({ name }).where(eq(users.id, user.id));
    await recordAudit(tx, actor, { action: "user.renamed", data: { email: user.email, from: user.name, to: name } });
  });
}
