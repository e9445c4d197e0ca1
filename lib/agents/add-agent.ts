import { agents } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { insertKey } from "@/lib/credentials/agent-keys";
import { newAgent } from "./schemas";
import type { IssuedKey } from "./types";

export async function addAgent(actor: Actor, wanted: string): Promise<IssuedKey> {
  authorize(actor, "install.configure");
  const { name } = parseInput(newAgent, { name: wanted });
  return runtime().db.transaction(async (tx) => {
    const [agent] = await tx.insert(agents).values({ name }).onConflictDoNothing().returning();
    if (!agent) {
      const detail = `An agent named ${name} exists. Choose another name, or rotate its key.`;
      throw new Refusal("conflict", detail, { errors: [{ pointer: "/name", detail }] });
    }
    const { key, hint } = await insertKey(tx, agent.id);
    await recordAudit(tx, actor, { action: "agent.created", data: { agent: name, hint } });
    return { name, key };
  });
}
