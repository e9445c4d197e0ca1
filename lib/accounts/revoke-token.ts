import { and, eq, isNull, sql } from "drizzle-orm";
import { z } from "zod";
import { tokens } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { runtime } from "@/lib/base/runtime";
import { authorizeOwnAccount } from "@/lib/credentials/user-actor";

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
