import { and, desc, eq } from "drizzle-orm";
import { agentKeys, agents } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { keyIsLive } from "@/lib/credentials/agent-keys";
import type { Agent } from "./types";

export async function listAgents(actor: Actor): Promise<Agent[]> {
  authorize(actor, "install.configure");
  const rows = await runtime()
    .db.select({ name: agents.name, key: agentKeys })
    .from(agents)
    .leftJoin(agentKeys, and(eq(agentKeys.agentId, agents.id), keyIsLive))
    .orderBy(agents.name, desc(agentKeys.expiresAt), desc(agentKeys.createdAt));
  const byName = new Map<string, Agent>();
  for (const { name, key } of rows) {
    const agent = byName.get(name) ?? { name, keys: [] };
    byName.set(name, agent);
    if (!key) continue;
    agent.keys.push({
      id: key.id,
      hint: key.hint,
      created_at: key.createdAt.toISOString(),
      last_used_at: key.lastUsedAt?.toISOString() ?? null,
      expires_at: key.expiresAt?.toISOString() ?? null,
    });
  }
  return [...byName.values()];
}

export async function findAgent(actor: Actor, name: string): Promise<Agent> {
  const agent = (await listAgents(actor)).find((each) => each.name === name.trim());
  if (!agent) throw new Refusal("not_found", "There is no agent of that name.");
  return agent;
}
