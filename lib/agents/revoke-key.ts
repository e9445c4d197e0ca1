import { and, eq, isNull, sql } from "drizzle-orm";
import { z } from "zod";
import { agentKeys } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { lockAgent } from "@/lib/credentials/agent-keys";
import { agentName } from "./schemas";

const revocation = z.object({ name: agentName, keyId: z.uuid() });

/** The agent and its reviews stay. */
export async function revokeKey(actor: Actor, input: z.input<typeof revocation>): Promise<void> {
  authorize(actor, "install.configure");
  const { name, keyId } = parseInput(revocation, input);
  await runtime().db.transaction(async (tx) => {
    const agent = await lockAgent(tx, name);
    const [key] = await tx
      .update(agentKeys)
      .set({ revokedAt: sql`now()` })
      .where(and(eq(agentKeys.id, keyId), eq(agentKeys.agentId, agent.id), isNull(agentKeys.revokedAt)))
      .returning();
    if (!key) throw new Refusal("not_found", "That key has already been revoked.");
    await recordAudit(tx, actor, { action: "key.revoked", data: { agent: name, hint: key.hint } });
  });
}
