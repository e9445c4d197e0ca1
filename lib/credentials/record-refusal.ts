import { and, eq, sql } from "drizzle-orm";
import { agentKeys, agents, tokens, users } from "@/db/schema";
import type { AccountEvent } from "@/lib/audit/actions/accounts";
import { recordAudit } from "@/lib/audit/record";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";

type Credentials = typeof agentKeys | typeof tokens;

const isDue = ({ hash, lastRefusedAt }: Credentials, given: string) =>
  and(eq(hash, given), sql`(${lastRefusedAt} is null or ${lastRefusedAt} < now() - interval '1 hour')`);

function record(table: Credentials, hash: string, event: AccountEvent): Promise<void> {
  return runtime().db.transaction(async (tx) => {
    const won = await tx.update(table).set({ lastRefusedAt: sql`now()` }).where(isDue(table, hash)).returning();
    if (won.length > 0) await recordAudit(tx, SYSTEM, event);
  });
}

/** Audits that a key or token was refused: once an hour for each, across replicas, and never for an unknown one. */
export async function recordRefusal(hash: string): Promise<void> {
  const { db } = runtime();
  const [key] = await db
    .select({ agent: agents.name, hint: agentKeys.hint, revokedAt: agentKeys.revokedAt })
    .from(agentKeys)
    .innerJoin(agents, eq(agents.id, agentKeys.agentId))
    .where(isDue(agentKeys, hash));
  if (key) {
    const { revokedAt, ...data } = key;
    return record(agentKeys, hash, {
      action: "key.refused",
      data: { ...data, reason: revokedAt ? "revoked" : "rotated" },
    });
  }
  const [token] = await db
    .select({ email: users.email, name: tokens.name, hint: tokens.hint, revokedAt: tokens.revokedAt })
    .from(tokens)
    .innerJoin(users, eq(users.id, tokens.userId))
    .where(isDue(tokens, hash));
  if (!token) return;
  const { revokedAt, ...data } = token;
  await record(tokens, hash, {
    action: "token.refused",
    data: { ...data, reason: revokedAt ? "revoked" : "disabled" },
  });
}
