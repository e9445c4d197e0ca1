import { sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { agentKeys } from "@/db/schema";
import { AGENT_KEY_PREFIX, newSecret } from "@/lib/access/secrets";

export const keyIsLive = sql`(${agentKeys.expiresAt} is null or ${agentKeys.expiresAt} > now())`;

export async function insertKey(tx: Transaction, agentId: string): Promise<{ key: string; hint: string }> {
  const { secret, hash, hint } = newSecret(AGENT_KEY_PREFIX);
  await tx.insert(agentKeys).values({ agentId, hash, hint });
  return { key: secret, hint };
}
