import { and, eq, isNull, sql } from "drizzle-orm";
import { z } from "zod";
import { tokens } from "@/db/schema";
import type { Actor } from "@/lib/access/types";
import { authorizeOwnAccount } from "@/lib/access/user-actor";
import { recordAudit } from "@/lib/audit/record";
import { Refusal } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { runtime } from "@/lib/runtime";

const target = z.object({ id: z.uuid() });

export async function revokeOwnToken(actor: Actor, tokenId: string): Promise<void> {
  authorizeOwnAccount(actor);
  const { id } = parseInput(target, { id: tokenId });
  await runtime().db.transaction(async (tx) => {
    const [token] = await tx
      .update(tokens)
      .set({ revokedAt: sql`now()` })
      .where(and(eq(tokens.id, id), eq(tokens.userId, actor.id), isNull(tokens.revokedAt)))
      .returning();
    if (!token) throw new Refusal("not_found", "You have no such token. It may already have been revoked.");
    const { name, hint } = token;
    await recordAudit(tx, actor, { action: "token.revoked", data: { email: actor.email, name, hint } });
  });
}
