import { eq, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { agentKeys, agents } from "@/db/schema";
import { Refusal } from "@/lib/base/errors";
import { AGENT_KEY_PREFIX, newCredential } from "./new-credential";

export const KEY_IS_LIVE = "(agent_keys.revoked_at is null and coalesce(agent_keys.expires_at > now(), true))";
export const keyIsLive = sql.raw(KEY_IS_LIVE);

export async function insertKey(tx: Transaction, agentId: string): Promise<{ key: string; hint: string }> {
  const { credential, hash, hint } = newCredential(AGENT_KEY_PREFIX);
  await tx.insert(agentKeys).values({ agentId, hash, hint });
  return { key: credential, hint };
}

/** Lines up the changes to one agent's keys, without holding up the reviews that refer to it. */
export async function lockAgent(tx: Transaction, name: string): Promise<{ id: string }> {
  const [agent] = await tx.select({ id: agents.id }).from(agents).where(eq(agents.name, name)).for("no key update");
  if (!agent) throw new Refusal("not_found", `No agent is named ${name}.`);
  return agent;
}
