import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { agentKeys } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { insertKey, keyIsLive, lockAgent } from "@/lib/credentials/agent-keys";
import { agentName } from "./schemas";
import type { IssuedKey } from "./types";

const MAX_GRACE_HOURS = 7 * 24;

export const rotation = z.strictObject({
  grace_hours: z.int().min(0).max(MAX_GRACE_HOURS).default(0).describe("For how long its other keys go on working."),
});

/** Gives an agent a new key. Those it has, if any, work for the grace period at most. */
export async function rotateKey(actor: Actor, agentNamed: string, input: unknown): Promise<IssuedKey> {
  authorize(actor, "install.configure");
  const { name } = parseInput(z.object({ name: agentName }), { name: agentNamed });
  const { grace_hours: graceHours } = parseInput(rotation, input);
  return runtime().db.transaction(async (tx) => {
    const agent = await lockAgent(tx, name);
    const expiresAt = sql`least(${agentKeys.expiresAt}, now() + make_interval(hours => ${graceHours}))`;
    const replaced = await tx
      .update(agentKeys)
      .set(graceHours === 0 ? { revokedAt: sql`now()` } : { expiresAt })
      .where(and(eq(agentKeys.agentId, agent.id), keyIsLive))
      .returning({ id: agentKeys.id });
    const { key, hint } = await insertKey(tx, agent.id);
    await recordAudit(
      tx,
      actor,
      replaced.length > 0
        ? { action: "key.rotated", data: { agent: name, hint, grace_hours: graceHours } }
        : { action: "key.created", data: { agent: name, hint } },
    );
    return { name, key };
  });
}
