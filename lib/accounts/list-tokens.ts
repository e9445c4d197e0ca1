import { and, desc, eq, isNull } from "drizzle-orm";
import { tokens } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { runtime } from "@/lib/base/runtime";
import { authorizeOwnAccount } from "@/lib/credentials/user-actor";
import type { Token } from "./types";

export async function listOwnTokens(actor: Actor): Promise<Token[]> {
  authorizeOwnAccount(actor);
  const rows = await runtime()
    .db.select()
    .from(tokens)
    .where(and(eq(tokens.userId, actor.id), isNull(tokens.revokedAt)))
    .orderBy(desc(tokens.createdAt));
  return rows.map(({ id, name, hint, createdAt, lastUsedAt }) => ({
    id,
    name,
    hint,
    created_at: createdAt.toISOString(),
    last_used_at: lastUsedAt?.toISOString() ?? null,
  }));
}
