import { desc, eq } from "drizzle-orm";
import { agentKeys, agents } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { keyIsLive } from "@/lib/credentials/agent-keys";

/** The name of the agent that was last given a key which still works. */
export async function newestKeyHolder(actor: Actor): Promise<string | null> {
  authorize(actor, "install.configure");
  const [newest] = await runtime()
    .db.select({ name: agents.name })
    .from(agentKeys)
    .innerJoin(agents, eq(agents.id, agentKeys.agentId))
    .where(keyIsLive)
    .orderBy(desc(agentKeys.createdAt))
    .limit(1);
  return newest?.name ?? null;
}
