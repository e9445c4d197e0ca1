import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { registries, tools } from "@/db/schema";
import { LEVELS } from "@/db/types";
import { agentName } from "@/lib/agents/schemas";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { endGrantsOfTools } from "@/lib/grants/end";

const request = z.object({ agent: agentName, tool: z.string().max(MAX_ID_LENGTH), risk: z.enum(LEVELS) });

/** Sets the risk of a tool's future calls, up or down. Reviews that exist keep theirs. */
export async function setToolRisk(actor: Actor, input: { agent: string; tool: string; risk: string }): Promise<void> {
  authorize(actor, "install.configure");
  const { agent, tool, risk } = parseInput(request, input);
  const named = and(eq(tools.agent, agent), eq(tools.name, tool), eq(tools.listed, true));

  await runtime().db.transaction(async (tx) => {
    // Takes its turn with the agent's own registrations, which would otherwise write the old risk back.
    await tx.select().from(registries).where(eq(registries.agent, agent)).for("update");
    const [was] = await tx.select({ risk: tools.risk }).from(tools).where(named);
    if (!was) throw new Refusal("not_found", `This tool is not in the registry of ${agent}.`);
    if (was.risk === risk) return;
    await tx.update(tools).set({ risk }).where(named);
    await recordAudit(tx, actor, { action: "tool.risk_changed", data: { agent, tool, from: was.risk, to: risk } });
    await endGrantsOfTools(tx, actor, agent, [tool]);
  });
}
